#pragma once

#include <vector>

#include "cli/reporting/html.hpp"
#include "cli/reporting/report_sources.hpp"

namespace warpcamp::cli {

/// Who is stuck, how far everyone has come, and the commonest findings on the way.
Html progress_html(const std::vector<StudentWork>& students);

}  // namespace warpcamp::cli
