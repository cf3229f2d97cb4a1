#pragma once

#include <vector>

#include "engine/course/course.hpp"
#include "instructor/pages/html.hpp"
#include "instructor/pages/report_sources.hpp"

namespace warpcamp {

/// Who is stuck, how far everyone has come, and the commonest findings on the way.
Html progress_html(const std::vector<StudentWork>& students, const Course& course);

}  // namespace warpcamp
