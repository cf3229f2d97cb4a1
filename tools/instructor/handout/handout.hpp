#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "engine/course/course.hpp"
#include "engine/course/lab.hpp"

namespace warpcamp {

struct HandoutOptions {
  std::string folder;
  std::vector<std::string> labs;             ///< ids of labs or names of tracks; none means all
  std::size_t hints = hints_per_lesson - 1;  ///< the last is nearly the answer
  bool gradescope = false;
  std::string rubric;
};

/// Gives what the instructor should know of the result, a paragraph to a line.
std::string write_handout(const Course& course, const HandoutOptions& options);

}  // namespace warpcamp
