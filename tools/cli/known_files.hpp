// The files under tests/labs/NAME: mistakes that must be caught, and oddities that must pass.
#pragma once

#include <string>
#include <vector>

#include "cli/lab.hpp"

namespace warpcamp::cli {

/// Applies the lines of an .edit file to `source`, and puts its comments at the end.
/// Throws std::invalid_argument unless each run of "- " lines occurs exactly once, spacing aside.
std::string apply_edits(std::string source, const std::string& edits);

/// The lab's .cu files as they are, and its .edit files as sources written under `cache`.
std::vector<fs::path> known_files(const Lab& lab, const fs::path& cache);

}  // namespace warpcamp::cli
