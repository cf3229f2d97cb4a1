// Finds programs, and the CUDA toolkit that an installed copy compiles with.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/build/installation.hpp"

namespace warpcamp {

/// Looks in `first`, and then on the PATH.
std::optional<fs::path> find_program(const std::string& name,
                                     const std::vector<fs::path>& first = {});

/// The toolchain that the programs were built with if it is still there, or else the first of the
/// same major version: in `prefix`, on the PATH, under CUDA_HOME, or in /usr/local/cuda.
Toolchain find_toolchain(const Toolchain& built_with, const fs::path& prefix);

}  // namespace warpcamp
