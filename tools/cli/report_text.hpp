// A check's report as a person reads it: what happened, where, and what to try.
#pragma once

#include <string>

#include "cli/check.hpp"

namespace warpcamp::cli {

/// The verdict, with the findings and warnings behind it.
std::string verdict_text(const Report& report);

/// The goals and times of code that is right.
std::string goals_text(const Report& report);

/// "  saxpy.cu:8   y[i] = a * x[i];", or nothing if the line is not known.
std::string source_line(const std::string& file, int line);

std::string finding_text(const Finding& finding);

/// The source line of `cost`, what its requests cost, and the picture of the worst one.
std::string line_cost_text(const LineCost& cost);

/// "3,131 GB/s" or "51.6 TFLOP/s", whichever the figures hold.
std::string rate_text(const Figures& figures);

}  // namespace warpcamp::cli
