#include "instructor/grading/names.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "common/text.hpp"
#include "engine/text/unicode.hpp"

namespace warpcamp {

std::vector<std::string> plain_words(std::string_view text) {
  std::vector<std::string> words(1);
  while (!text.empty()) {
    const auto [code, bytes, is_utf8] = first_character(text);
    const bool is_digit = code >= '0' && code <= '9';
    const bool is_accent = code >= 0x300 && code < 0x370;
    if (const char letter = base_letter(code)) {
      words.back() += letter;
    } else if ((code < 0x100 && !is_digit) || (code >= 0x2000 && code < 0x2070)) {
      words.emplace_back();  // punctuation
    } else if (!is_accent) {
      words.back() += text.substr(0, bytes);
    }
    text.remove_prefix(bytes);
  }
  std::erase(words, "");
  return words;
}

std::string name_key(std::string_view text) {
  auto words = plain_words(text);
  std::ranges::sort(words);
  return join(words, " ");
}

std::string one_line(std::string_view text, std::size_t most_bytes) {
  std::string line(text.substr(0, most_bytes));
  std::ranges::replace_if(line, [](unsigned char c) { return c < ' ' || c == 127; }, ' ');
  using Json = nlohmann::json;
  return Json::parse(Json(line).dump(-1, ' ', false, Json::error_handler_t::replace));
}

bool is_number(std::string_view text) {
  return !text.empty() && text.find_first_not_of("0123456789") == std::string_view::npos;
}

}  // namespace warpcamp
