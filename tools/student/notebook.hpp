#pragma once

#include <string>

#include "engine/course/lab.hpp"

namespace warpcamp {

/// A lab's lesson as a Jupyter notebook, with a cell to edit its file and one to check it. It uses
/// the `warpcamp` on the PATH, or else this one; or, given a `repository`, a clone of that.
std::string notebook_text(const Lab& lab, const std::string& repository);

}  // namespace warpcamp
