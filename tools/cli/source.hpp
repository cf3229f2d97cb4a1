// A CUDA source file, and the notes that its opening comment holds for us.
#pragma once

#include <optional>
#include <string>

#include "cli/files.hpp"

namespace warpcamp::cli {

/// Throws a Refusal if the file is missing, over 1 MB, or not text that nvcc can read.
std::string read_source(const fs::path& path);

/// The text after "// KEY:" on the first line that starts so.
std::optional<std::string> find_note(const std::string& source, const std::string& key);

}  // namespace warpcamp::cli
