// What the scripts of a Gradescope zip call.
#pragma once

#include <string>
#include <vector>

#include "engine/course/course.hpp"

namespace warpcamp {

struct AutogradeOptions {
  std::string rubrics;     ///< a folder with NAME.json for each lab to grade
  std::string submission;  ///< one student's folder
  std::string results;
};

/// The student's code is started through `launcher`, if that is not empty.
void autograde(const Course& course, const AutogradeOptions& options,
               const std::vector<std::string>& launcher);

}  // namespace warpcamp
