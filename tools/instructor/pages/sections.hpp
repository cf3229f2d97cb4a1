// The sections of a report. Each is empty if there is nothing for it.
#pragma once

#include <vector>

#include "engine/course/course.hpp"
#include "instructor/pages/html.hpp"
#include "instructor/pages/report_sources.hpp"

namespace warpcamp {

/// For each run: the machine, a summary, the roofline, and every ladder beside its peer.
Html bench_html(const std::vector<BenchRun>& runs, const Course& course);

/// What is left for the instructor to decide, everyone's scores, the fastest, likely copies and the
/// commonest findings. `way` leads from the page to the folder that was searched.
Html grades_html(const std::vector<GradedLab>& graded, const Course& course, const fs::path& way);

/// Who is stuck, how far everyone has come, and the commonest findings on the way.
Html progress_html(const std::vector<StudentWork>& students, const Course& course);

}  // namespace warpcamp
