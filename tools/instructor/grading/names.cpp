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

bool are_same_name(std::string_view a, std::string_view b) {
  return !name_key(a).empty() &&
         (name_key(a) == name_key(b) || join(plain_words(a), "") == join(plain_words(b), ""));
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

std::optional<double> number_in(std::string text) {
  const auto mark = text.find_last_of(".,");
  const std::string fraction = mark == std::string::npos ? "0" : text.substr(mark + 1);
  text = text.substr(0, mark);
  std::erase_if(text, [](char letter) { return letter == '.' || letter == ','; });
  constexpr std::size_t most_digits = 20;
  if (!is_number(text) || !is_number(fraction) || text.size() > most_digits) return {};
  return std::stod(text + '.' + fraction);
}

std::string without_zero_decimals(const std::string& id) {
  const auto mark = id.find_first_of(".,");
  const bool has_zeros =
      mark != id.npos && id.size() - mark <= 3 && id.find_first_not_of('0', mark + 1) == id.npos;
  return has_zeros && is_number(id.substr(0, mark)) ? id.substr(0, mark) : id;
}

}  // namespace warpcamp
