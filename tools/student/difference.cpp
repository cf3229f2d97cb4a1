#include "student/difference.hpp"

#include <algorithm>

#include "common/text.hpp"
#include "engine/text/layout.hpp"

namespace warpcamp {
namespace {

constexpr std::size_t most_lines_matched = 2000;  // matching takes time and memory by the square

NumberedLines numbered_lines(const std::string& text) {
  NumberedLines lines;
  for (const std::string& line : split_lines(text)) {
    std::string shown;
    for (const char c : printable(line)) shown += c == '\t' ? "    " : std::string(1, c);
    lines.push_back({lines.size() + 1, shown});
  }
  return lines;
}

// By the longest common subsequence. Indentation is a matter of taste, so it is not compared.
std::vector<Hunk> match_lines(const NumberedLines& left, const NumberedLines& right) {
  if (std::max(left.size(), right.size()) > most_lines_matched) return {{false, left, right}};
  const auto same = [&](std::size_t i, std::size_t j) {
    return trimmed(left[i].text) == trimmed(right[j].text);
  };
  std::vector common(left.size() + 1, std::vector<int>(right.size() + 1));
  for (std::size_t i = left.size(); i-- > 0;) {
    for (std::size_t j = right.size(); j-- > 0;) {
      common[i][j] =
          same(i, j) ? common[i + 1][j + 1] + 1 : std::max(common[i + 1][j], common[i][j + 1]);
    }
  }

  std::vector<Hunk> hunks;
  for (std::size_t i = 0, j = 0; i < left.size() || j < right.size();) {
    if (i < left.size() && j < right.size() && same(i, j)) {
      hunks.push_back({true, {left[i++]}, {right[j++]}});
      continue;
    }
    if (hunks.empty() || hunks.back().shared) hunks.emplace_back();
    if (j == right.size() || (i < left.size() && common[i + 1][j] >= common[i][j + 1])) {
      hunks.back().left.push_back(left[i++]);
    } else {
      hunks.back().right.push_back(right[j++]);
    }
  }
  return hunks;
}

}  // namespace

std::vector<Hunk> hunks_of(const std::string& left, const std::string& right) {
  return match_lines(numbered_lines(left), numbered_lines(right));
}

}  // namespace warpcamp
