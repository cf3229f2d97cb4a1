#include "cli/handout/markdown_edits.hpp"

#include "common/text.hpp"

namespace warpcamp::cli {

std::string with_first_hints(const std::string& lesson, std::size_t count) {
  std::string kept;
  std::size_t seen = 0;
  bool is_withheld = false;
  for (const std::string& line : split_lines(lesson)) {
    if (trimmed(line).starts_with("<details") && ++seen > count) is_withheld = true;
    if (!is_withheld && (count > 0 || trimmed(line) != "## Hints")) kept += line + '\n';
    if (contains(line, "</details>")) is_withheld = false;
  }
  return std::string(trimmed(kept)) + '\n';
}

std::string without_dead_links(const std::string& markdown, const fs::path& page,
                               const std::function<bool(const fs::path&)>& shipped) {
  std::string text = markdown;
  for (auto middle = text.find("]("); middle != std::string::npos;
       middle = text.find("](", middle + 1)) {
    const auto open = text.rfind('[', middle);
    const auto close = text.find(')', middle);
    if (open == std::string::npos || close == std::string::npos) continue;
    const std::string address = text.substr(middle + 2, close - middle - 2);
    const std::string file = address.substr(0, address.find('#'));
    // Code has such brackets too, as in `[=](int i)`.
    const bool names_a_file = file.find_first_of("./") != std::string::npos &&
                              file.find_first_of(" :") == std::string::npos;
    const fs::path target = (page.parent_path() / file).lexically_normal();
    if (!names_a_file || shipped(target)) continue;

    std::string words = text.substr(open + 1, middle - open - 1);
    if (*target.begin() == "solutions" || target.extension() == ".cu")
      words += " (in your instructor's copy)";
    text.replace(open, close + 1 - open, words);
    middle = open;
  }
  return text;
}

}  // namespace warpcamp::cli
