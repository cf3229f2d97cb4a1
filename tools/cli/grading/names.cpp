#include "cli/grading/names.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <nlohmann/json.hpp>

#include "common/text.hpp"

namespace warpcamp::cli {
namespace {

constexpr unsigned first_accented = 0xC0;
constexpr std::string_view unaccented =
    "aaaaaaaceeeeiiiidnoooooxouuuuytsaaaaaaaceeeeiiiidnoooooxouuuuyty"
    "aaaaaaccccccccddddeeeeeeeeeegggggggghhhhiiiiiiiiiiiijjkkklllllll"
    "lllnnnnnnnnnoooooooorrrrrrssssssssttttttuuuuuuuuuuuuwwyyyzzzzzzs";

struct Letter {
  unsigned code;
  std::size_t bytes;
};

// A byte that starts no UTF-8 sequence stands for itself, as it does in Latin-1.
Letter first_letter(std::string_view text) {
  const unsigned lead = static_cast<unsigned char>(text[0]);
  const std::size_t bytes = lead >= 0xF0 ? 4 : lead >= 0xE0 ? 3 : lead >= 0xC0 ? 2 : 1;
  if (bytes == 1 || bytes > text.size()) return {lead, 1};
  unsigned code = lead & (0x7FU >> bytes);
  for (const unsigned char next : text.substr(1, bytes - 1)) {
    if ((next & 0xC0) != 0x80) return {lead, 1};
    code = code << 6 | (next & 0x3F);
  }
  return {code, bytes};
}

}  // namespace

std::vector<std::string> plain_words(std::string_view text) {
  std::vector<std::string> words(1);
  while (!text.empty()) {
    const auto [code, bytes] = first_letter(text);
    const bool is_accent = code >= 0x300 && code < 0x370;
    const bool is_punctuation = code < first_accented || (code >= 0x2000 && code < 0x2070);
    if (code < 0x80 && std::isalnum(static_cast<int>(code)) != 0) {
      words.back() += static_cast<char>(std::tolower(static_cast<int>(code)));
    } else if (is_punctuation) {
      words.emplace_back();
    } else if (code - first_accented < unaccented.size()) {
      words.back() += unaccented[code - first_accented];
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

std::string fingerprint(const std::string& text) {
  return fmt::format("{:016x}", std::hash<std::string>{}(text));
}

}  // namespace warpcamp::cli
