#include "cli/student/prose.hpp"

#include <algorithm>
#include <cctype>

#include "common/text.hpp"

namespace warpcamp::cli {
namespace {

constexpr auto not_found = std::string_view::npos;

// An expression is easier to read in one piece, unless that leaves a line nearly empty.
constexpr std::size_t longest_unbroken_code = 28;

bool is_word_letter(unsigned char c) { return std::isalnum(c) != 0; }

std::string_view leading_run(std::string_view text) {
  return text.substr(0, text.find_first_not_of(text.front()));
}

// Where `mark` next stands outside code, just after a word.
std::size_t find_closing(std::string_view text, std::string_view mark) {
  bool in_code = false;
  for (std::size_t at = mark.size(); at < text.size();) {
    const std::string_view run = leading_run(text.substr(at));
    if (run.front() == '`') in_code = !in_code;
    const std::size_t after = at + run.size();
    const bool within_name =
        mark.front() == '_' && after < text.size() && is_word_letter(text[after]);
    if (!in_code && run == mark && text[at - 1] != ' ' && !within_name) return at;
    at = after;
  }
  return not_found;
}

}  // namespace

Prose::Prose(std::string_view markdown, fs::path folder, std::vector<Style> styles)
    : folder_(std::move(folder)), styles_(std::move(styles)) {
  read(trimmed(markdown));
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

void Prose::read(std::string_view markdown) {
  for (std::size_t at = 0; at < markdown.size();) {
    const std::string_view rest = markdown.substr(at);
    std::size_t length = 0;
    if (rest.front() == '`') {
      length = read_code(rest);
    } else if (rest.front() == '*' ||
               (rest.front() == '_' && (at == 0 || !is_word_letter(markdown[at - 1])))) {
      length = read_emphasis(rest);
    } else if (rest.front() == '[' || rest.starts_with("![")) {
      length = read_link(rest);
    } else if (rest.size() > 1 && rest.front() == '\\' &&
               std::ispunct(static_cast<unsigned char>(rest[1])) != 0) {
      write(rest.substr(1, 1));
      length = 2;
    }
    if (length == 0) {
      length = std::min(rest.find_first_of("`*_[!\\", leading_run(rest).size()), rest.size());
      write(rest.substr(0, length));
    }
    at += length;
  }
}

std::size_t Prose::read_code(std::string_view rest) {
  const std::string_view ticks = leading_run(rest);
  const std::size_t end = rest.find(ticks, ticks.size());
  if (end == not_found) return 0;
  const std::string code(trimmed(rest.substr(ticks.size(), end - ticks.size())));
  styles_.push_back(Style::cyan);
  write(has_colour() ? code : '`' + code + '`', code.size() > longest_unbroken_code);
  styles_.pop_back();
  return end + ticks.size();
}

std::size_t Prose::read_emphasis(std::string_view rest) {
  const std::string_view mark = leading_run(rest);
  if (mark.size() == rest.size() || rest[mark.size()] == ' ') return 0;
  const std::size_t end = find_closing(rest, mark);
  if (end == not_found) return 0;
  read_styled(rest.substr(mark.size(), end - mark.size()),
              mark.size() == 1 ? Style::italic : Style::bold);
  return end + mark.size();
}

std::size_t Prose::read_link(std::string_view rest) {
  const std::size_t start = rest.find('[') + 1;
  const std::size_t middle = rest.find(']');
  const std::size_t end = rest.find(')', middle);
  if (end == not_found || rest[middle + 1] != '(') return 0;
  read_styled(rest.substr(start, middle - start), Style::underline);

  std::string target(rest.substr(middle + 2, end - middle - 2));
  if (!contains(target, "://")) {
    // A link to a heading leads nowhere here, nor does one to an answer in a handout.
    const std::string name = target.substr(0, target.find('#'));
    const fs::path path = (folder_ / name).lexically_normal();
    target = !name.empty() && fs::exists(path) ? printable(display_path(path)) : "";
  }
  if (!target.empty()) write(" (" + target + ')');
  return end + 1;
}

void Prose::read_styled(std::string_view markdown, Style style) {
  styles_.push_back(style);
  read(markdown);
  styles_.pop_back();
}

// Each word carries its own escape codes, so a line can end after any of them.
void Prose::write(std::string_view text, bool may_break) {
  while (!text.empty()) {
    if (may_break && text.front() == ' ') {
      if (words_.back().width > 0) words_.emplace_back();
      text.remove_prefix(1);
      continue;
    }
    std::string part(text.substr(0, may_break ? text.find(' ') : not_found));
    text.remove_prefix(part.size());
    words_.back().width += display_width(part);
    for (const Style style : styles_) part = styled(part, style);
    words_.back().text += part;
  }
}

}  // namespace warpcamp::cli
