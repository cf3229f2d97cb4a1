#include "engine/check/verdict.hpp"

#include <fmt/format.h>

namespace warpcamp {

std::vector<GoalResult> judge_goals(const Lab& lab, const Metrics& metrics) {
  std::vector<GoalResult> results;
  for (const Goal& goal : lab.goals) {
    GoalResult& result = results.emplace_back(GoalResult{goal});
    if (!metrics.contains(goal.metric) || (goal.per && !metrics.contains(*goal.per))) continue;
    const double divisor = goal.per ? metrics.at(*goal.per) : 1;
    const double value = metrics.at(goal.metric) / (divisor > 0 ? divisor : 1);
    result.value = value;
    result.met = value >= goal.at_least.value_or(value) && value <= goal.at_most.value_or(value);
  }
  return results;
}

std::string measurement_text(const GoalResult& result) {
  const auto& [at_least, at_most] = std::tie(result.goal.at_least, result.goal.at_most);
  std::string wanted = at_least && at_most ? fmt::format("{:g} to {:g}", *at_least, *at_most)
                       : at_least          ? fmt::format("at least {:g}", *at_least)
                                           : fmt::format("at most {:g}", *at_most);
  if (at_least && at_least == at_most) wanted = fmt::format("exactly {:g}", *at_least);
  const double value = result.value.value();
  return fmt::format("{}, wanted {}",
                     value < 1000 ? fmt::format("{:.3g}", value) : fmt::format("{:.0f}", value),
                     wanted);
}

}  // namespace warpcamp
