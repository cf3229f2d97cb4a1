#include "profile/ptx_listing.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <sstream>
#include <utility>

#include "common/text.hpp"

namespace warpcamp {
namespace {

// ".loc 2 107 3, function_name $L__info_string0, inlined_at 1 14 5" leads to line 14 of file 1.
class Positions {
 public:
  explicit Positions(int own_file) : own_file_(own_file) {}

  int line_of(std::string_view directive) {
    const Position own = read(directive, ".loc");
    const bool is_inlined = contains(directive, "inlined_at");
    const Position caller = is_inlined ? read(directive, "inlined_at") : Position{};
    return lines_[own] = own[0] == own_file_      ? own[1]
                         : caller[0] == own_file_ ? caller[1]
                                                  : lines_[caller];
  }

 private:
  using Position = std::array<int, 3>;

  static Position read(std::string_view directive, std::string_view after) {
    Position position{};
    std::istringstream(std::string(directive.substr(directive.find(after) + after.size()))) >>
        position[0] >> position[1] >> position[2];
    return position;
  }

  int own_file_;
  std::map<Position, int> lines_;
};

}  // namespace

std::vector<PtxLine> list_ptx(const std::string& ptx, const std::string& compiled_name) {
  const std::vector<std::string> lines = split_lines(ptx);
  int own_file = 0;
  for (const std::string& line : lines) {
    const std::string_view words = trimmed(line);
    if (words.starts_with(".file") && contains(words, '"' + compiled_name + '"'))
      std::istringstream(std::string(words.substr(5))) >> own_file;
  }

  Positions positions(own_file);
  std::vector<PtxLine> listing;
  std::vector<PtxLine> function;
  int source_line = 0;
  for (std::string line : lines) {
    const std::string words(trimmed(line));
    if (!line.starts_with('\t') && (contains(line, ".entry ") || contains(line, ".func "))) {
      function.clear();
      source_line = 0;
    }
    if (words.starts_with(".loc\t") || words.starts_with(".loc ")) {
      source_line = positions.line_of(words);
    } else if (!words.empty() && !words.starts_with(".reg") && !words.starts_with("//")) {
      const bool is_instruction = line.starts_with('\t');
      replace_all(line, " \t", " ");
      replace_all(line, "\t", "  ");
      function.push_back({line, is_instruction ? source_line : 0});
    }
    if (line == "}" && std::ranges::any_of(function, &PtxLine::source_line))
      append(listing, std::exchange(function, {}));
  }
  return listing;
}

}  // namespace warpcamp
