#pragma once

#include <vector>

#include "cli/reporting/html.hpp"
#include "cli/reporting/report_sources.hpp"

namespace warpcamp::cli {

/// For each run: the machine, a summary, the roofline, and every ladder beside its peer.
Html bench_html(const std::vector<BenchRun>& runs);

}  // namespace warpcamp::cli
