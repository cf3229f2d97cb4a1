// Warpcamp's own course, for tests that need no other.
#pragma once

#include "engine/course/course.hpp"

namespace warpcamp {

inline std::vector<Lab> course_labs() { return Course().labs(); }
inline Lab find_lab(const std::string& id) { return Course().find(id); }

}  // namespace warpcamp
