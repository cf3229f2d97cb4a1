// Matches up the lines of a student's file and an answer.
#pragma once

#include <string>
#include <vector>

namespace warpcamp {

struct NumberedLine {
  std::size_t number = 0;
  std::string text;  ///< printable, and with no tabs
};
using NumberedLines = std::vector<NumberedLine>;

/// One line that the files share, or all that each has between two such lines.
struct Hunk {
  bool shared = false;
  NumberedLines left;
  NumberedLines right;
};

std::vector<Hunk> hunks_of(const std::string& left, const std::string& right);

}  // namespace warpcamp
