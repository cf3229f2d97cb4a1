#include "cli/terminal/difference.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "cli/terminal/terminal.hpp"
#include "common/text.hpp"
#include "student/difference.hpp"

namespace warpcamp::cli {
namespace {

constexpr std::size_t width_for_two_columns = 120;
constexpr std::size_t widest_column = 106;

std::string one_column(const std::vector<Hunk>& hunks) {
  std::string text;
  for (const auto& [shared, left, right] : hunks) {
    if (shared) {
      text += "  " + right.front().text + '\n';
      continue;
    }
    for (const auto& line : left) text += styled("- " + line.text, Style::red) + '\n';
    for (const auto& line : right) text += styled("+ " + line.text, Style::green) + '\n';
  }
  return text;
}

// Rows of at most `width` columns. A long line goes on in the next, from a space if it can.
std::vector<std::string> column_rows(const NumberedLines& lines, char mark, std::size_t width) {
  std::vector<std::string> rows;
  for (const NumberedLine& line : lines) {
    std::string margin = fmt::format("{:>3} {} ", line.number, mark);
    std::string_view rest = line.text;
    do {
      std::string_view part = fitted(rest, width - margin.size());
      const auto space = part.rfind(' ');
      if (part != rest && space != std::string_view::npos && space > part.size() / 2)
        part = part.substr(0, space + 1);
      rows.push_back(margin.append(part));
      rest.remove_prefix(part.size());
      margin = fmt::format("    {}       ", mark);
    } while (!rest.empty());
  }
  return rows;
}

std::string two_columns(const std::vector<Hunk>& hunks, std::size_t width) {
  std::string text;
  for (const auto& [shared, left, right] : hunks) {
    auto left_rows = column_rows(left, shared ? ' ' : '-', width);
    auto right_rows = column_rows(right, shared ? ' ' : '+', width);
    left_rows.resize(std::max(left_rows.size(), right_rows.size()));
    right_rows.resize(left_rows.size());
    for (std::size_t i = 0; i < left_rows.size(); ++i) {
      const std::string padded = fmt::format("{:<{}}", left_rows[i], width);
      text += fmt::format("{} {} {}\n", shared ? padded : styled(padded, Style::red),
                          styled("|", Style::dim),
                          shared ? right_rows[i] : styled(right_rows[i], Style::green));
    }
  }
  return text;
}

}  // namespace

std::string comparison_text(const Listing& left, const Listing& right, std::size_t width) {
  const auto hunks = hunks_of(left.text, right.text);
  if (width < width_for_two_columns) {
    return fmt::format("{}\n{}\n\n{}", styled("- " + printable(left.title), Style::red),
                       styled("+ " + printable(right.title), Style::green), one_column(hunks));
  }
  const std::size_t column = std::min((width - 3) / 2, widest_column);
  const std::string titles =
      fmt::format("{:<{}} | {}", printable(left.title), column, printable(right.title));
  return fmt::format("{}\n{}", styled(titles, Style::bold), two_columns(hunks, column));
}

}  // namespace warpcamp::cli
