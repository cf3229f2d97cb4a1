// How many points a right answer and each goal are worth.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "engine/check/check.hpp"

namespace warpcamp {

/// In a file: {"format": 1, "correct": 70, "goals": {"coalesced": 15, "fast": 15}}
struct Rubric {
  double correct = 0;
  std::map<std::string, double> goals;  ///< one that is not named is worth nothing

  double total() const;
};

/// 100 points: 70 for a right answer and the rest shared among the goals, if there are any.
Rubric default_rubric(const Lab& lab);

/// Throws a Refusal that names the file and what is wrong in it.
Rubric load_rubric(const fs::path& file, const Lab& lab);

std::string rubric_text(const Rubric& rubric);

/// What a file earned for being right, or for one goal.
struct Credit {
  std::string name;  ///< "correct", or the goal's
  double earned = 0;
  double possible = 0;
};

struct Score {
  double points = 0;  ///< out of the rubric's total, to two decimals
  std::vector<Credit> credits;
};

/// Wrong code earns nothing. Without a GPU the timed goals are left out, and the other points are
/// scaled up to the same total. There is no score, which is not a zero, if the file is unchecked or
/// a goal that counts could not be measured for it.
std::optional<Score> score_report(const Rubric& rubric, const Report& report);

/// "85", "82.35"
std::string points_text(double points);

}  // namespace warpcamp
