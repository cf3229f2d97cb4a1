#include "common/text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <numeric>
#include <utility>

namespace warpcamp {
namespace {

std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const unsigned char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      const std::size_t replaced = diagonal + (std::tolower(letter) == b[j - 1] ? 0 : 1);
      diagonal = std::exchange(row[j], std::min({replaced, row[j] + 1, row[j - 1] + 1}));
    }
  }
  return row.back();
}

}  // namespace

std::string with_commas(std::int64_t number) {
  return fmt::format("{}{}", number < 0 ? "-" : "", fmt::group_digits(std::abs(number)));
}

std::string counted(std::int64_t number, std::string_view noun) {
  return fmt::format("{} {}{}", with_commas(number), noun, number == 1 ? "" : "s");
}

std::string duration_text(double seconds) {
  if (seconds < 1e-3) return fmt::format("{:.{}f} us", seconds * 1e6, seconds < 1e-4 ? 2 : 1);
  if (seconds < 1) return fmt::format("{:.3f} ms", seconds * 1e3);
  return fmt::format("{:.2f} s", seconds);
}

std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> parts;
  while (!text.empty()) {
    const auto& part = parts.emplace_back(text.substr(0, text.find(separator)));
    text.remove_prefix(std::min(part.size() + 1, text.size()));
  }
  return parts;
}

std::vector<std::string> split_lines(std::string_view text) {
  auto lines = split(text, '\n');
  for (std::string& line : lines) line.resize(line.size() - (line.ends_with('\r') ? 1 : 0));
  return lines;
}

std::string variable(const char* name) { return std::getenv(name) ? std::getenv(name) : ""; }

std::string join(const std::vector<std::string>& parts, std::string_view separator) {
  return fmt::format("{}", fmt::join(parts, separator));
}

void replace_all(std::string& text, std::string_view part, std::string_view replacement) {
  for (auto at = text.find(part); at != std::string::npos;) {
    text.replace(at, part.size(), replacement);
    at = text.find(part, at + replacement.size());
  }
}

std::string shell_word(std::string text) {
  const auto is_plain = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || contains("_-./", std::string(1, letter));
  };
  if (!text.empty() && std::ranges::all_of(text, is_plain)) return text;
  replace_all(text, "'", R"('\'')");
  return '\'' + text + '\'';
}

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view blanks = " \t\r\n";
  const auto first = text.find_first_not_of(blanks);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(blanks) - first + 1);
}

std::string nearest_name(std::string_view typed, const std::vector<std::string>& names) {
  return *std::ranges::min_element(names, {}, [&](const std::string& name) {
    return !typed.empty() && name.starts_with(typed) ? 0 : edit_distance(typed, name);
  });
}

}  // namespace warpcamp
