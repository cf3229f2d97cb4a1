#include "cli/terminal/markdown.hpp"

#include <algorithm>
#include <numeric>
#include <vector>

#include "cli/terminal/prose.hpp"
#include "common/text.hpp"

namespace warpcamp::cli {
namespace {

class MarkdownPage {
 public:
  MarkdownPage(std::size_t width, fs::path folder) : width_(width), folder_(std::move(folder)) {}

  std::string render(const Markdown& block) const {
    if (block.type == "paragraph") return filled({block, folder_});
    if (block.type == "heading") return heading(block);
    if (block.type == "code_block" || block.type == "html_block") return code(block);
    if (block.type == "table") return table(block);
    if (block.type == "block_quote") return hanging(block, "  | ", "  | ");
    if (block.type == "thematic_break") return "---\n";
    return inner_blocks(block);
  }

 private:
  using Row = std::vector<Prose>;
  static constexpr std::size_t gutter = 2;

  std::string inner_blocks(const Markdown& outer) const {
    std::string text;
    int number = outer.number;
    for (const Markdown& block : outer.parts) {
      if (block.follows_gap && !text.empty()) text += '\n';
      const std::string bullet =
          outer.number == 0 ? "  - " : "  " + std::to_string(number++) + ". ";
      text += block.type == "item" ? hanging(block, bullet, std::string(bullet.size(), ' '))
                                   : render(block);
    }
    return text;
  }

  std::string hanging(const Markdown& outer, std::string first, const std::string& others) const {
    const MarkdownPage narrower(width_ - std::min(first.size(), width_), folder_);
    std::string text;
    for (const std::string& line : split_lines(narrower.inner_blocks(outer))) {
      text += (line.empty() ? "" : std::exchange(first, others) + line) + '\n';
    }
    return text;
  }

  std::string filled(const Prose& prose) const {
    std::string text;
    for (const StyledText& line : prose.lines(width_)) text += line.text + '\n';
    return text;
  }

  std::string heading(const Markdown& block) const {
    const Prose title(block, folder_, {Style::bold});
    const std::string rule(title.lines(width_).front().width, block.number == 1 ? '=' : '-');
    return filled(title) + (block.number > 2 ? "" : styled(rule, Style::dim) + '\n');
  }

  static std::string code(const Markdown& block) {
    const std::string_view comment = block.language == "sh" ? "# " : "//";
    const bool is_picture = block.language.empty() || block.language == "text";
    std::string text;
    for (const std::string& line : split_lines(block.text)) {
      const std::size_t end = std::min(line.find(comment), line.size());
      if (!line.empty()) text += "    ";
      text += is_picture
                  ? line
                  : styled(line.substr(0, end), Style::cyan) + styled(line.substr(end), Style::dim);
      text += '\n';
    }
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
                               const Markdown& header) {
    std::vector<StyledText> lines;
    std::size_t start = gutter;
    for (std::size_t i = 0; i < row.size(); start += widths[i++] + gutter) {
      const auto cell = row[i].lines(widths[i]);
      lines.resize(std::max(lines.size(), cell.size()));
      const bool to_the_right = header.parts[i].to_the_right;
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

  std::string table(const Markdown& block) const {
    const Markdown& header = block.parts.front();
    std::vector<Row> rows;
    for (const Markdown& cells : block.parts) {
      Row& row = rows.emplace_back();
      for (const Markdown& cell : cells.parts) {
        row.emplace_back(cell, folder_,
                         &cells == &header ? std::vector{Style::bold} : std::vector<Style>{});
      }
    }
    const auto widths = column_widths(rows);
    std::string rule;
    for (const std::size_t width : widths) rule.append(gutter, ' ').append(width, '-');
    std::string text = table_row(rows.front(), widths, header) + styled(rule, Style::dim) + '\n';
    for (std::size_t i = 1; i < rows.size(); ++i) text += table_row(rows[i], widths, header);
    return text;
  }

  std::size_t width_;
  fs::path folder_;
};

}  // namespace

std::string render_markdown(std::string_view markdown, std::size_t width, const fs::path& folder) {
  return MarkdownPage(width, folder).render(parse_markdown(markdown));
}

}  // namespace warpcamp::cli
