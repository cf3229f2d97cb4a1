#include "engine/text/layout.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "common/text.hpp"
#include "engine/text/unicode.hpp"

namespace warpcamp {

std::string Layout::styled(std::string_view text, Style style) const {
  if (!colour) return std::string(text);
  return fmt::format("\033[{}m{}\033[0m", static_cast<int>(style), text);
}

std::size_t display_width(std::string_view text) {
  // fmt knows which characters are wide, and shows it in how much it pads.
  const std::size_t field = text.size();
  return field - (fmt::formatted_size("{:{}}", text, field) - text.size());
}

std::string_view fitted(std::string_view text, std::size_t columns) {
  std::size_t end = 0;
  while (end < text.size()) {
    const std::size_t bytes = first_character(text.substr(end)).bytes;
    const std::size_t width = bytes == 1 ? 1 : display_width(text.substr(end, bytes));
    if (width > columns) break;
    columns -= width;
    end += bytes;
  }
  return text.substr(0, end);
}

std::string Layout::wrapped(std::string_view text, std::size_t indent) const {
  const std::size_t room = width - indent;
  std::string result;
  for (const std::string& line : split_lines(text)) {
    for (std::string_view rest = line; !rest.empty();) {
      std::size_t end = rest.size() <= room ? rest.size() : rest.rfind(' ', room);
      if (end == std::string_view::npos) end = std::min(rest.find(' '), rest.size());
      result.append(indent, ' ').append(rest.substr(0, end)).append("\n");
      rest.remove_prefix(std::min(end + 1, rest.size()));
    }
  }
  return result;
}

std::string indented(std::string_view text, std::size_t indent) {
  std::string result;
  for (const std::string& line : split_lines(text)) {
    result.append(line.empty() ? 0 : indent, ' ').append(line).append("\n");
  }
  return result;
}

std::string printable(std::string_view text) {
  std::string result;
  while (!text.empty()) {
    const auto [code, bytes, is_utf8] = first_character(text);
    const bool is_control =
        (code < ' ' && code != '\n' && code != '\t') || (code >= 0x7F && code < 0xA0);
    result += !is_utf8 || is_control ? "?" : text.substr(0, bytes);
    text.remove_prefix(bytes);
  }
  return result;
}

}  // namespace warpcamp
