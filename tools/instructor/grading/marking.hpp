// From what the checks found and the instructor decided to one student's score.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "instructor/grading/overrides.hpp"
#include "instructor/grading/policy.hpp"

namespace warpcamp {

struct Assignment {
  std::vector<Lab> labs;
  Policy policy;
  std::uint64_t seed = 0;
  bool on_gpu = false;
};

struct Circumstances {
  std::vector<Override> overrides;
  std::optional<double> days_late;  ///< by the gradebook
};

/// Completes `grade`, which has its parts, and gives the student's feedback. `results` has one for
/// each part, or nothing where there is no file.
std::string mark(Grade& grade, const std::vector<std::optional<Result>>& results,
                 const Circumstances& circumstances, const Assignment& assignment);

}  // namespace warpcamp
