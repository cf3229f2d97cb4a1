#pragma once

#include <vector>

#include "engine/course/course.hpp"
#include "instructor/pages/html.hpp"
#include "instructor/pages/report_sources.hpp"

namespace warpcamp {

/// What is left for the instructor to decide, everyone's scores, and the commonest findings.
Html grades_html(const std::vector<GradedLab>& graded, const Course& course);

}  // namespace warpcamp
