// A file's PTX, with the line of the source that each instruction comes from.
#pragma once

#include <string>
#include <vector>

namespace warpcamp {

struct PtxLine {
  std::string text;
  int source_line = 0;  ///< 0 for a heading, a label, or code that no line of the file has led to
};

/// The functions that have code of the file whose name the compiler knew as `compiled_name`.
/// Declarations of registers, and the directives that carry the lines, are left out.
std::vector<PtxLine> list_ptx(const std::string& ptx, const std::string& compiled_name);

}  // namespace warpcamp
