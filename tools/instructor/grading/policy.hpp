// rubric.json: how a whole assignment is scored. docs/grading.md has its keys.
#pragma once

#include <string>
#include <vector>

#include "instructor/grading/rubric.hpp"

namespace warpcamp {

/// In percent of what a late file has earned.
struct LatePenalty {
  double percent = 0;
  double per_day = 0;  ///< more, for each day that has begun
  double most = 100;
};

struct Policy {
  std::vector<Rubric> rubrics;  ///< one for each lab, scaled by its weight
  LatePenalty late;
  bool missing_is_zero = false;

  double total() const;
};

/// Throws a Refusal that names the file and what is wrong in it.
Policy load_policy(const fs::path& file, const std::vector<Lab>& labs);

Policy default_policy(const std::vector<Lab>& labs);

/// A file with these rubrics, and with no rule for late or missing work.
std::string rubrics_text(const std::vector<Rubric>& rubrics, const std::vector<Lab>& labs);

}  // namespace warpcamp
