#pragma once

#include <filesystem>
#include <string_view>

namespace warpcamp {

/// After a crash or on a full disk the file is as it was, or complete: never half written.
void write_file(const std::filesystem::path& path, std::string_view content);

}  // namespace warpcamp
