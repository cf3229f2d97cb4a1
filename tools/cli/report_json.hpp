#pragma once

#include <nlohmann/json_fwd.hpp>

#include "cli/check.hpp"

namespace warpcamp::cli {

/// The fields are a public contract, described in docs/commands.md.
nlohmann::json report_json(const Report& report);

/// Prints `document` on standard output, with its `format`.
void print_json(nlohmann::json document);

}  // namespace warpcamp::cli
