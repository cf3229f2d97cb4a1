#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "cli/lesson.hpp"
#include "cli/status.hpp"

namespace warpcamp::cli {

struct HandoutOptions {
  std::string folder;
  std::vector<std::string> labs;             ///< ids of labs or names of tracks; none means all
  std::size_t hints = hints_per_lesson - 1;  ///< the last is nearly the answer
  bool gradescope = false;
  std::string rubric;
};

Status handout_command(const HandoutOptions& options);

}  // namespace warpcamp::cli
