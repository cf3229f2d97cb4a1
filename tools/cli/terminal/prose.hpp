// The Markdown within a paragraph or a table's cell: code, emphasis and links.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "cli/terminal/terminal.hpp"
#include "common/files.hpp"
#include "engine/text/markdown.hpp"

namespace warpcamp::cli {

/// Text with escape codes in it, and so with a width that its size does not tell.
struct StyledText {
  std::string text;
  std::size_t width = 0;
};

class Prose {
 public:
  /// `styles` apply to all of it. Relative links start from `folder`.
  Prose(const Markdown& part, fs::path folder, std::vector<Style> styles = {});

  /// At least one line. A word that is wider than `width` has a line to itself.
  std::vector<StyledText> lines(std::size_t width) const;

  std::size_t widest_word() const;

 private:
  void read(const Markdown& part);
  void write(std::string_view text, bool may_break = true);

  fs::path folder_;
  std::vector<Style> styles_;
  std::vector<StyledText> words_{1};
};

}  // namespace warpcamp::cli
