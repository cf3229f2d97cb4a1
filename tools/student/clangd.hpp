#pragma once

#include "engine/course/course.hpp"

namespace warpcamp {

/// Keeps the workspace's .clangd pointing at this course and toolkit, so that editors can complete
/// names and show errors. A .clangd of the student's own is left alone.
void configure_clangd(const fs::path& workspace, const Course& course);

}  // namespace warpcamp
