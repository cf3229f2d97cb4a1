// Without utf8proc only ASCII is known, so nothing else is printed or taken for a letter.
#include <cctype>

#include "engine/text/unicode.hpp"

namespace warpcamp {

Character first_character(std::string_view text) {
  const unsigned char byte = text.front();
  return {byte < 0x80 ? byte : U'\uFFFD', 1, byte < 0x80};
}

char base_letter(char32_t code) {
  return code < 0x80 && std::isalpha(code) != 0 ? static_cast<char>(std::tolower(code)) : '\0';
}

}  // namespace warpcamp
