#pragma once

#include <vector>

#include "engine/course/course.hpp"
#include "instructor/pages/html.hpp"
#include "instructor/pages/report_sources.hpp"

namespace warpcamp {

/// For each run: the machine, a summary, the roofline, and every ladder beside its peer.
Html bench_html(const std::vector<BenchRun>& runs, const Course& course);

}  // namespace warpcamp
