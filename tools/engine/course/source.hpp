// A CUDA source file, and the notes that its opening comment holds for us.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "common/files.hpp"

namespace warpcamp {

/// The file as plain_text() gives it. Throws a Refusal if it is missing, over 1 MB, or not text
/// that nvcc can read.
std::string read_source(const fs::path& path);

/// Without a byte-order mark, and with every line ended by \n alone.
std::string plain_text(std::string_view saved);

/// The text after "// KEY:" on the first line that starts so.
std::optional<std::string> find_note(const std::string& source, const std::string& key);

}  // namespace warpcamp
