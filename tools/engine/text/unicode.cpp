#include "engine/text/unicode.hpp"

#include <utf8proc.h>

#include <array>

namespace warpcamp {

Character first_character(std::string_view text) {
  utf8proc_int32_t code = 0;
  const auto bytes = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                                      std::ssize(text), &code);
  if (bytes < 0) return {static_cast<unsigned char>(text.front()), 1, false};
  return {static_cast<char32_t>(code), static_cast<std::size_t>(bytes)};
}

char base_letter(char32_t code) {
  // Unicode takes these for letters of their own, and not for ones with a mark.
  constexpr std::u32string_view whole = U"æđðħıĳĸŀłŉŋøœßſþŧ";
  constexpr std::string_view their_bases = "addhiikllnnoosstt";
  std::array<utf8proc_int32_t, 4> parts{};
  utf8proc_decompose_char(utf8proc_tolower(code), parts.data(), parts.size(), UTF8PROC_DECOMPOSE,
                          nullptr);
  if (const auto at = whole.find(parts[0]); at != std::u32string_view::npos) return their_bases[at];
  return parts[0] >= 'a' && parts[0] <= 'z' ? static_cast<char>(parts[0]) : '\0';
}

}  // namespace warpcamp
