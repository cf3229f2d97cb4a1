#include "cli/student/markdown.hpp"

#include <algorithm>
#include <numeric>
#include <vector>

#include "cli/student/prose.hpp"
#include "common/text.hpp"

namespace warpcamp::cli {
namespace {

std::size_t indent_of(std::string_view line) {
  return std::min(line.find_first_not_of(' '), line.size());
}

// The length of the "- " or "12. " that the text starts with, if it does.
std::size_t bullet_length(std::string_view text) {
  if (text.starts_with("- ") || text.starts_with("* ")) return 2;
  const std::size_t digits = std::min(text.find_first_not_of("0123456789"), text.size());
  return digits > 0 && text.substr(digits).starts_with(". ") ? digits + 2 : 0;
}

std::size_t heading_level(std::string_view text) {
  const std::size_t level = text.find_first_not_of('#');
  return level < text.size() && text[level] == ' ' ? level : 0;
}

// A wrapped sentence can put "33. " at the start of a line, so there only "1. " begins a list.
bool interrupts_prose(std::string_view line, bool in_list) {
  const std::string_view text = trimmed(line);
  const bool is_item =
      bullet_length(text) == 2 || text.starts_with("1. ") || (in_list && bullet_length(text) > 0);
  return text.empty() || is_item || heading_level(text) > 0 || text.starts_with("```") ||
         text.starts_with('|') || text.starts_with('>');
}

std::vector<std::string> table_cells(std::string_view line) {
  std::vector<std::string> cells(1);
  const std::string_view text = trimmed(line).substr(1);
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text.substr(i).starts_with("\\|")) {
      cells.back() += text[++i];
    } else if (text[i] != '|') {
      cells.back() += text[i];
    } else if (i + 1 < text.size()) {
      cells.emplace_back();
    }
  }
  return cells;
}

class MarkdownPage {
 public:
  MarkdownPage(std::string_view markdown, std::size_t width, fs::path folder)
      : lines_(split_lines(markdown)), width_(width), folder_(std::move(folder)) {}

  std::string render() {
    std::string page;
    bool gap = false;
    while (at_ < lines_.size()) {
      if (next().empty()) {
        gap = !page.empty();
        ++at_;
      } else {
        if (std::exchange(gap, false)) page += '\n';
        page += block();
      }
    }
    return page;
  }

 private:
  using Row = std::vector<Prose>;
  static constexpr std::size_t gutter = 2;

  std::string_view next() const { return at_ < lines_.size() ? trimmed(lines_[at_]) : ""; }

  std::string block() {
    if (next().starts_with("```")) return code();
    if (next().starts_with('|')) return table();
    if (next().starts_with('>')) return quotation();
    return heading_level(next()) > 0 ? heading() : paragraph();
  }

  std::string hanging(const Prose& prose, std::string first, const std::string& others) const {
    std::string text;
    for (const StyledText& line : prose.lines(width_ - std::min(first.size(), width_))) {
      text += std::exchange(first, others) + line.text + '\n';
    }
    return text;
  }

  std::string heading() {
    const std::size_t level = heading_level(next());
    const Prose title(next().substr(level), folder_, {Style::bold});
    ++at_;
    const std::string rule(title.lines(width_).front().width, level == 1 ? '=' : '-');
    return hanging(title, "", "") + (level > 2 ? "" : styled(rule, Style::dim) + '\n');
  }

  // A list's item is a paragraph that hangs from its bullet.
  std::string paragraph() {
    const std::size_t bullet = bullet_length(next());
    const std::size_t indent = indent_of(lines_[at_]);
    const std::string margin = std::string(indent + (indent + bullet > 0 ? gutter : 0), ' ')
                                   .append(next().substr(0, bullet));
    std::string text(next().substr(bullet));
    for (++at_; !interrupts_prose(next(), bullet > 0); ++at_) text.append(" ").append(next());
    return hanging({text, folder_}, margin, std::string(margin.size(), ' '));
  }

  std::string quotation() {
    std::string text;
    for (; next().starts_with('>'); ++at_) text.append(" ").append(next().substr(1));
    return hanging({text, folder_}, "  | ", "  | ");
  }

  std::string code() {
    const std::string_view language = next().substr(3);
    const std::string_view comment = language == "sh" ? "# " : "//";
    const bool is_picture = language.empty() || language == "text";
    std::string text;
    for (++at_; at_ < lines_.size() && next() != "```"; ++at_) {
      const std::string& line = lines_[at_];
      const std::size_t end = std::min(line.find(comment), line.size());
      if (!line.empty()) text += "    ";
      text += is_picture
                  ? line
                  : styled(line.substr(0, end), Style::cyan) + styled(line.substr(end), Style::dim);
      text += '\n';
    }
    ++at_;
    return text;
  }

  // The widest column gives way until the table fits, but never so far as to split a word.
  std::vector<std::size_t> column_widths(const std::vector<Row>& rows) const {
    std::vector<std::size_t> widths(rows.front().size());
    std::vector<std::size_t> least(widths.size());
    for (const Row& row : rows) {
      for (std::size_t i = 0; i < row.size(); ++i) {
        widths[i] = std::max(widths[i], row[i].lines(std::string::npos).front().width);
        least[i] = std::max(least[i], row[i].widest_word());
      }
    }
    while (std::accumulate(widths.begin(), widths.end(), gutter * widths.size()) > width_) {
      std::size_t* widest = nullptr;
      for (std::size_t i = 0; i < widths.size(); ++i) {
        if (widths[i] > least[i] && (widest == nullptr || widths[i] > *widest)) widest = &widths[i];
      }
      if (widest == nullptr) break;
      --*widest;
    }
    return widths;
  }

  static std::string table_row(const Row& row, const std::vector<std::size_t>& widths,
                               const std::vector<std::string>& rules) {
    std::vector<StyledText> lines;
    std::size_t start = gutter;
    for (std::size_t i = 0; i < row.size(); start += widths[i++] + gutter) {
      const auto cell = row[i].lines(widths[i]);
      lines.resize(std::max(lines.size(), cell.size()));
      const std::string_view rule = trimmed(rules[i]);
      const bool to_the_right = rule.ends_with(':') && !rule.starts_with(':');
      for (std::size_t j = 0; j < cell.size(); ++j) {
        const std::size_t column = start + (to_the_right ? widths[i] - cell[j].width : 0);
        lines[j].text.append(column - lines[j].width, ' ').append(cell[j].text);
        lines[j].width = column + cell[j].width;
      }
    }
    std::string text;
    for (const StyledText& line : lines) text += line.text + '\n';
    return text;
  }

  std::string table() {
    std::vector<std::vector<std::string>> cells;
    for (; next().starts_with('|'); ++at_) cells.push_back(table_cells(next()));
    cells.resize(std::max<std::size_t>(cells.size(), 2));
    std::vector<Row> rows;
    for (std::size_t i = 0; i < cells.size(); ++i) {
      cells[i].resize(cells.front().size());
      if (i == 1) continue;  // the dashes under the header
      Row& row = rows.emplace_back();
      for (const std::string& cell : cells[i]) {
        row.emplace_back(cell, folder_, i == 0 ? std::vector{Style::bold} : std::vector<Style>{});
      }
    }
    const auto widths = column_widths(rows);
    std::string rule;
    for (const std::size_t width : widths) rule.append(gutter, ' ').append(width, '-');
    std::string text = table_row(rows.front(), widths, cells[1]) + styled(rule, Style::dim) + '\n';
    for (std::size_t i = 1; i < rows.size(); ++i) text += table_row(rows[i], widths, cells[1]);
    return text;
  }

  std::vector<std::string> lines_;
  std::size_t at_ = 0;
  std::size_t width_;
  fs::path folder_;
};

}  // namespace

std::string render_markdown(std::string_view markdown, std::size_t width, const fs::path& folder) {
  return MarkdownPage(markdown, width, folder).render();
}

}  // namespace warpcamp::cli
