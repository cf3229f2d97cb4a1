#pragma once

#include <string>
#include <vector>

#include "engine/control.hpp"
#include "engine/course/lab.hpp"

namespace warpcamp {

/// Brings the lab's checker and entry up to date, and these further CMake targets with them.
/// Throws a Refusal with the compiler's first error if they do not build.
void build_lab(const Lab& lab, std::vector<std::string> targets, const Control& control);

}  // namespace warpcamp
