#pragma once

#include <string>
#include <vector>

#include "engine/course/lab.hpp"

namespace warpcamp {

inline constexpr std::size_t hints_per_lesson = 3;

/// A lab's README.md, in Markdown, with the folded hints taken out of it.
struct Lesson {
  std::string text;
  std::vector<std::string> hints;
};

Lesson read_lesson(const Lab& lab);

}  // namespace warpcamp
