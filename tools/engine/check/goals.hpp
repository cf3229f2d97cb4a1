#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/course/lab.hpp"
#include "protocol/outcome.hpp"

namespace warpcamp {

struct GoalResult {
  Goal goal;
  std::optional<double> value;  ///< none where this device cannot measure it
  std::optional<bool> met;
};

std::vector<GoalResult> judge_goals(const Lab& lab, const Metrics& metrics);

/// "0.25, wanted at least 0.9"
std::string measurement_text(const GoalResult& result);

}  // namespace warpcamp
