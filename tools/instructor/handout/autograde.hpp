// What the scripts of a Gradescope zip call.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/course/course.hpp"
#include "instructor/grading/rubric.hpp"

namespace warpcamp {

struct AutogradeOptions {
  std::string rubrics;     ///< a folder with NAME.json for each lab to grade
  std::string submission;  ///< one student's folder
  std::string results;
};

/// The student's code is started through `launcher`, if that is not empty.
void autograde(const Course& course, const AutogradeOptions& options,
               const std::vector<std::string>& launcher);

struct LabMark {
  std::string lab;
  std::optional<Score> score;  ///< none is not zero: the instructor has to decide
  std::string feedback;
};

/// Gradescope insists on a total, so a lab without a score is named at the top, where the student
/// and the instructor both see it. Everything is marked as plain text.
std::string gradescope_results(const std::vector<LabMark>& marks);

}  // namespace warpcamp
