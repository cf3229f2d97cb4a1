// What the toolkit can tell about a file's kernels with no GPU. Both follow its compilation, and
// take the further flags which that needed.
#pragma once

#include "engine/build/workshop.hpp"

namespace warpcamp {

/// What `ptxas -v` prints for the optimised code: registers, spills and stack frames.
std::string register_listing(const Workshop& workshop, const Recipe& recipe,
                             const std::vector<std::string>& flags);

inline constexpr int newer_capability = 90;

/// Whether the preprocessor makes other code of the user's own files for that capability.
bool differs_for_newer_gpus(const Workshop& workshop, const Recipe& recipe,
                            const std::vector<std::string>& flags);

}  // namespace warpcamp
