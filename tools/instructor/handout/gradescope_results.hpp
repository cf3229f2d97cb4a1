// The results.json that Gradescope reads.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "instructor/grading/rubric.hpp"

namespace warpcamp {

struct LabMark {
  std::string lab;
  std::optional<Score> score;  ///< none is not zero: the instructor has to decide
  std::string feedback;
};

/// Gradescope insists on a total, so a lab without a score is named at the top, where the student
/// and the instructor both see it. Everything is marked as plain text.
std::string gradescope_results(const std::vector<LabMark>& marks);

}  // namespace warpcamp
