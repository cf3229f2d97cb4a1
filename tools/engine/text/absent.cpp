// Stands in for the files that are not built, because their library is missing.
#include <cctype>

#include <fmt/format.h>

#include "engine/text/digest.hpp"
#include "engine/text/markdown.hpp"
#include "engine/text/unicode.hpp"

namespace warpcamp {

#ifndef WARPCAMP_HAS_XXHASH  // Another build may not find what this one stored, and works again.
std::string digest_of(const std::string& text) {
  return fmt::format("{:016x}", std::hash<std::string>{}(text));
}
#endif

#ifndef WARPCAMP_HAS_CMARK
const bool can_parse_markdown = false;
Markdown parse_markdown(std::string_view page) {
  return {.parts = {{.type = "code_block", .text = std::string(page)}}};
}
#endif

#ifndef WARPCAMP_HAS_UTF8PROC  // Only ASCII is printed, or taken for a letter.
Character first_character(std::string_view text) {
  const unsigned char byte = text.front();
  return {byte < 0x80 ? byte : U'\uFFFD', 1, byte < 0x80};
}
char base_letter(char32_t code) {
  return code < 0x80 && std::isalpha(code) != 0 ? static_cast<char>(std::tolower(code)) : '\0';
}
#endif

}  // namespace warpcamp
