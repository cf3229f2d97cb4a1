#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "cli/files.hpp"

namespace warpcamp::cli {

/// The Markdown that lessons use, laid out for a terminal: headings, paragraphs, lists, quotations,
/// tables and fenced code, which alone is never wrapped. Relative links start from `folder`.
std::string render_markdown(std::string_view markdown, std::size_t width, const fs::path& folder);

}  // namespace warpcamp::cli
