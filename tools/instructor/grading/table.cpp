#include "instructor/grading/table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>
#include <string_view>
#include <utility>

#include "common/text.hpp"

namespace warpcamp {
namespace {

std::size_t filled_cells(const TableRow& row) {
  return std::ranges::count_if(row, [](const TableCell& cell) { return !cell.text.empty(); });
}

/// A file as it reads with one separator.
struct Split {
  char separator;
  std::vector<TableRow> rows;  ///< from the header on
  std::size_t open_quote = std::string::npos;

  // The right separator gives many rows that are as wide as the header.
  auto merit() const {
    const std::size_t width = rows.empty() ? 0 : rows.front().size();
    return std::pair(std::ranges::count(rows, width, &TableRow::size), width);
  }
};

TableCell read_cell(const std::string& text, std::size_t begin, Split& split) {
  std::string content;
  std::size_t at = std::min(text.find_first_not_of(' ', begin), text.size());
  if (text[at] == '"') {
    for (++at; at < text.size(); content += text[at++]) {
      if (text[at] != '"') continue;
      ++at;
      if (text[at] != '"') break;  // A doubled quote stands for one; a single one ends the cell.
    }
    if (at == text.size() && (text.back() != '"' || at - begin == 1)) split.open_quote = begin;
  }
  const std::size_t end =
      std::min(text.find_first_of({split.separator, '\r', '\n'}, at), text.size());
  content.append(text, at, end - at);
  return {std::string(trimmed(content)), begin, end};
}

// A title or a comment may stand above the header, but fills few cells.
void drop_rows_above_header(std::vector<TableRow>& rows) {
  std::map<std::size_t, std::size_t> rows_by_width;
  for (const TableRow& row : rows) ++rows_by_width[row.size()];
  std::size_t usual = 0;
  for (const auto& [width, count] : rows_by_width) {
    if (usual == 0 || count >= rows_by_width.at(usual)) usual = width;
  }
  const auto header = std::ranges::find_if(rows, [&](const TableRow& row) {
    return filled_cells(row) >= 2 && 2 * filled_cells(row) > usual;
  });
  rows.erase(rows.begin(), header);
}

Split read_with(const std::string& text, char separator) {
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  Split split{separator};
  TableRow row;
  for (std::size_t at = text.starts_with(byte_order_mark) ? 3 : 0; at <= text.size(); ++at) {
    at = row.emplace_back(read_cell(text, at, split)).end;
    if (text[at] == separator) continue;
    if (filled_cells(row) > 0) split.rows.push_back(row);
    row.clear();
  }
  drop_rows_above_header(split.rows);
  return split;
}

}  // namespace

Table::Table(std::string text) : text_(std::move(text)) {
  Split best = read_with(text_, ',');
  for (const char separator : {';', '\t'}) {
    if (Split other = read_with(text_, separator); other.merit() > best.merit()) {
      best = std::move(other);
    }
  }
  if (best.open_quote != std::string::npos) {
    const auto line = 1 + std::ranges::count(text_.substr(0, best.open_quote), '\n');
    throw std::invalid_argument(fmt::format("a quote on line {} is never closed", line));
  }
  if (best.rows.size() < 2) {
    throw std::invalid_argument(
        "it has no header with rows below it, parted by commas, semicolons "
        "or tabs");
  }
  separator_ = best.separator;
  header_ = best.rows.front();
  rows_.assign(best.rows.begin() + 1, best.rows.end());
}

const std::string& Table::at(std::size_t row, std::size_t column) const {
  static const std::string nothing;
  return column < rows_.at(row).size() ? rows_[row][column].text : nothing;
}

std::string Table::with(const Changes& changes) const {
  std::string result;
  std::size_t copied = 0;
  std::map<std::size_t, std::size_t> widths;  // of the rows that were too short
  for (auto [place, content] : changes) {
    const auto [index, column] = place;
    const TableRow& row = rows_.at(index);
    const bool is_short = column >= row.size();
    const std::size_t begin = is_short ? row.back().end : row[column].begin;
    result.append(text_, copied, begin - copied);
    if (is_short)
      result.append(column + 1 - std::max(std::exchange(widths[index], column + 1), row.size()),
                    separator_);
    const bool needs_quotes =
        text_[begin] == '"' || content.find_first_of({separator_, '"', '\n'}) != content.npos;
    replace_all(content, "\"", "\"\"");
    result += needs_quotes ? '"' + content + '"' : content;
    copied = is_short ? begin : row[column].end;
  }
  return result + text_.substr(copied);
}

std::string table_text(const fs::path& file) {
  constexpr std::size_t most_megabytes = 8;
  if (read_file(file).starts_with("PK\3\4"))
    throw std::invalid_argument("it is a workbook. Save it as CSV UTF-8");
  std::string text = read_text(file);
  if (text.size() <= most_megabytes << 20) return text;
  throw std::invalid_argument(fmt::format("it is over {} MB", most_megabytes));
}

std::string text_cell(std::string text) {
  const auto first = text.find_first_not_of(' ');
  if (first != std::string::npos && contains("=+-@\t\r", text.substr(first, 1)))
    text.insert(0, "'");
  // A spreadsheet that parts cells at semicolons would start a new one, perhaps a formula, there.
  std::ranges::replace(text, ';', ',');
  if (text.find_first_of(",\"\r\n\t") == std::string::npos) return text;
  std::string quoted = "\"";
  for (const char letter : text) quoted.append(letter == '"' ? 2 : 1, letter);
  return quoted + '"';
}

}  // namespace warpcamp
