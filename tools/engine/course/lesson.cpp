#include "engine/course/lab.hpp"

#include "common/text.hpp"

namespace warpcamp {

Lesson read_lesson(const Lab& lab) {
  Lesson lesson;
  bool in_hint = false;
  for (const std::string& line : split_lines(read_source(lab.lesson()))) {
    if (line == "<details>") {
      in_hint = true;
      lesson.hints.emplace_back();
    } else if (line == "</details>") {
      in_hint = false;
    } else if (line != "## Hints" && !line.starts_with("<summary>")) {
      (in_hint ? lesson.hints.back() : lesson.text) += line + '\n';
    }
  }
  for (std::string& hint : lesson.hints) hint = std::string(trimmed(hint));
  return lesson;
}

}  // namespace warpcamp
