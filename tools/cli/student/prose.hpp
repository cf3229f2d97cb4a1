// The Markdown within a paragraph or a table's cell: code, emphasis and links.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "cli/files.hpp"
#include "cli/terminal.hpp"

namespace warpcamp::cli {

/// Text with escape codes in it, and so with a width that its size does not tell.
struct StyledText {
  std::string text;
  std::size_t width = 0;
};

class Prose {
 public:
  /// `styles` apply to all of it. Relative links start from `folder`.
  Prose(std::string_view markdown, fs::path folder, std::vector<Style> styles = {});

  /// At least one line. A word that is wider than `width` has a line to itself.
  std::vector<StyledText> lines(std::size_t width) const;

  std::size_t widest_word() const;

 private:
  // Each reads what `rest` starts with and gives its length, or gives 0 if it is something else.
  std::size_t read_code(std::string_view rest);
  std::size_t read_emphasis(std::string_view rest);
  std::size_t read_link(std::string_view rest);

  void read(std::string_view markdown);
  void read_styled(std::string_view markdown, Style style);
  void write(std::string_view text, bool may_break = true);

  fs::path folder_;
  std::vector<Style> styles_;
  std::vector<StyledText> words_{1};
};

}  // namespace warpcamp::cli
