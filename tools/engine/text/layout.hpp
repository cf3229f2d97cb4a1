// Text in columns of one width, for a terminal or for a file of feedback.
#pragma once

#include <string>
#include <string_view>

namespace warpcamp {

enum class Style { bold = 1, dim, italic, underline, red = 31, green, yellow, cyan = 36 };

struct Layout {
  std::size_t width = 100;  ///< of prose
  bool colour = false;

  std::string styled(std::string_view text, Style style) const;

  /// Breaks `text` at spaces. Every line starts with `indent` spaces, and ends with a newline.
  std::string wrapped(std::string_view text, std::size_t indent) const;
};

/// The columns that unstyled UTF-8 text takes.
std::size_t display_width(std::string_view text);

/// The longest start of `text` that fits in `columns` and splits no character.
std::string_view fitted(std::string_view text, std::size_t columns);

/// Indents lines whose layout matters, such as a picture's.
std::string indented(std::string_view text, std::size_t indent);

/// Replaces control characters, so that what a user's code prints cannot command the terminal, and
/// bytes that are not UTF-8.
std::string printable(std::string_view text);

}  // namespace warpcamp
