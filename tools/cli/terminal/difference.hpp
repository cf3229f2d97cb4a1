#pragma once

#include <cstddef>
#include <string>

namespace warpcamp::cli {

struct Listing {
  std::string title;
  std::string text;
};

/// Both files in full, with the lines that they share matched up: side by side if `width` has room
/// for that, and otherwise in one column, as a diff.
std::string comparison_text(const Listing& left, const Listing& right, std::size_t width);

}  // namespace warpcamp::cli
