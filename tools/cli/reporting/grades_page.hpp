#pragma once

#include <vector>

#include "cli/reporting/html.hpp"
#include "cli/reporting/report_sources.hpp"

namespace warpcamp::cli {

/// What is left for the instructor to decide, everyone's scores, and the commonest findings.
Html grades_html(const std::vector<GradedLab>& graded);

}  // namespace warpcamp::cli
