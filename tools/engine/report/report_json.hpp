#pragma once

#include <nlohmann/json_fwd.hpp>

#include "engine/check/check.hpp"

namespace warpcamp {

/// The fields are a public contract, described in docs/commands.md.
nlohmann::json report_json(const Report& report);

nlohmann::json metrics_json(const Metrics& metrics);

}  // namespace warpcamp
