#include "cli/terminal/prose.hpp"

#include <algorithm>

#include "common/text.hpp"
#include "engine/text/markdown.hpp"

namespace warpcamp::cli {
namespace {

// An expression is easier to read in one piece, unless that leaves a line nearly empty.
constexpr std::size_t longest_unbroken_code = 28;

}  // namespace

Prose::Prose(const Markdown& part, fs::path folder, std::vector<Style> styles)
    : folder_(std::move(folder)), styles_(std::move(styles)) {
  read(part);
}

std::vector<StyledText> Prose::lines(std::size_t width) const {
  std::vector<StyledText> filled;
  for (const StyledText& word : words_) {
    if (filled.empty() || filled.back().width + 1 + word.width > width) {
      filled.push_back(word);
    } else {
      filled.back().text += ' ' + word.text;
      filled.back().width += 1 + word.width;
    }
  }
  return filled;
}

std::size_t Prose::widest_word() const {
  return std::ranges::max(words_, {}, &StyledText::width).width;
}

void Prose::read(const Markdown& part) {
  const auto styles = styles_;
  if (part.type == "emph") styles_.push_back(Style::italic);
  if (part.type == "strong") styles_.push_back(Style::bold);
  if (part.is_link()) styles_.push_back(Style::underline);
  if (part.type == "code") {
    styles_.push_back(Style::cyan);
    write(has_colour() ? part.text : '`' + part.text + '`',
          part.text.size() > longest_unbroken_code);
  } else if (!part.is_link()) {
    write(part.type == "softbreak" || part.type == "linebreak" ? " " : part.text);
  }
  for (const Markdown& inner : part.parts) read(inner);
  styles_ = styles;

  if (!part.is_link()) return;
  // A link to a heading leads nowhere here, nor does one to an answer in a handout.
  const std::string name = linked_file(part.text);
  const fs::path path = (folder_ / name).lexically_normal();
  if (contains(part.text, "://")) {
    write(" (" + part.text + ')');
  } else if (!name.empty() && fs::exists(path)) {
    write(" (" + printable(display_path(path)) + ')');
  }
}

// Each word carries its own escape codes, so a line can end after any of them.
void Prose::write(std::string_view text, bool may_break) {
  while (!text.empty()) {
    if (may_break && text.front() == ' ') {
      if (words_.back().width > 0) words_.emplace_back();
      text.remove_prefix(1);
      continue;
    }
    std::string part(text.substr(0, may_break ? text.find(' ') : text.size()));
    text.remove_prefix(part.size());
    words_.back().width += display_width(part);
    for (const Style style : styles_) part = styled(part, style);
    words_.back().text += part;
  }
}

}  // namespace warpcamp::cli
