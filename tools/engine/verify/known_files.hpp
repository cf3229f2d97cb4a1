// The files under tests/labs/NAME: mistakes that must be caught, and oddities that must pass.
#pragma once

#include <string>
#include <vector>

#include "engine/course/lab.hpp"

namespace warpcamp {

/// Applies the lines of an .edit file to `source`, and puts its comments at the end.
/// Throws std::invalid_argument unless each run of "- " lines occurs exactly once, spacing aside.
std::string apply_edits(std::string source, const std::string& edits);

/// The lab's .cu and .edit files.
std::vector<fs::path> known_files(const Lab& lab);

/// A .cu file as it is, and an .edit file as a source written under `cache`.
fs::path known_source(const fs::path& file, const Lab& lab, const fs::path& cache);

}  // namespace warpcamp
