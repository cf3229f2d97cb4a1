#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/lab.hpp"
#include "common/outcome.hpp"

namespace warpcamp::cli {

struct GoalResult {
  Goal goal;
  std::optional<double> value;  ///< none where this device cannot measure it
  std::optional<bool> met;
};

/// Whether it takes a GPU's clock. Any other goal is counted on the simulator.
bool is_timed(const Goal& goal);

std::vector<GoalResult> judge_goals(const Lab& lab, const Figures& metrics);

/// "0.25, wanted at least 0.9"
std::string measurement_text(const GoalResult& result);

/// Adds a `goal-missed` finding for each required goal that code which is otherwise right has
/// missed.
void require_goals(const Lab& lab, Outcome& outcome);

}  // namespace warpcamp::cli
