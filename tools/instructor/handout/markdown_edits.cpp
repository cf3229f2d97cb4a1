#include "instructor/handout/course_copy.hpp"

#include "common/text.hpp"
#include "engine/text/markdown.hpp"

namespace warpcamp {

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
  return unlinked(markdown, [&](const std::string& file) -> std::optional<std::string> {
    const fs::path target = (page.parent_path() / file).lexically_normal();
    if (shipped(target)) return {};
    const bool is_answer = *target.begin() == "solutions" || !answer_extension(target).empty();
    return is_answer ? " (in your instructor's copy)" : "";
  });
}

}  // namespace warpcamp
