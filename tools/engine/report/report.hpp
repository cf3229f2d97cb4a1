// A check's report, for a person and for a program.
#pragma once

#include <string>

#include <nlohmann/json_fwd.hpp>

#include "engine/check/check.hpp"
#include "engine/text/layout.hpp"

namespace warpcamp {

/// The verdict, with the findings and warnings behind it.
std::string verdict_text(const Report& report, const Layout& layout);

/// The goals and times of code that is right.
std::string goals_text(const Report& report, const Layout& layout);

std::string finding_text(const Finding& finding, const Layout& layout);

/// "  saxpy.cu:8   y[i] = a * x[i];", or nothing if the line is not known.
std::string source_line(const std::string& file, int line, const Layout& layout);

/// "the simulator", "the NVIDIA H200 and the simulator"
std::string device_text(const Devices& devices);

/// A goal's value beside what is wanted, or why it has none.
std::string detail_text(const GoalResult& result, const Devices& devices);

/// "3,131 GB/s" or "51.6 TFLOP/s", whichever the figures hold.
std::string rate_text(const Metrics& figures);

/// "1,250 tokens/s", or nothing if the lab counts no such items.
std::string item_rate_text(const Lab& lab, const Metrics& figures);

/// The fields are a public contract, described in docs/commands.md.
nlohmann::json report_json(const Report& report);

nlohmann::json metrics_json(const Metrics& metrics);

}  // namespace warpcamp
