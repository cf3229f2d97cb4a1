#pragma once

#include <string>
#include <vector>

namespace warpcamp {

/// Those of numba-cuda, triton, cupy and torch that the python3 on the PATH has.
std::vector<std::string> python_packages();

}  // namespace warpcamp
