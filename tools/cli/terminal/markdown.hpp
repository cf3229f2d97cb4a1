#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "common/files.hpp"

namespace warpcamp::cli {

/// Laid out for a terminal. Code alone is never wrapped. Relative links start from `folder`.
std::string render_markdown(std::string_view markdown, std::size_t width, const fs::path& folder);

}  // namespace warpcamp::cli
