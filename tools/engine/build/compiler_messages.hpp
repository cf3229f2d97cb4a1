// Reduces what nvcc and the linker print to the first thing worth reading, with one plain hint.
#pragma once

#include <string>
#include <vector>

#include "protocol/outcome.hpp"

namespace warpcamp {

Finding first_compile_error(const std::string& log);

std::vector<Finding> compile_warnings(const std::string& log);

}  // namespace warpcamp
