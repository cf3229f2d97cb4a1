#include "engine/check/verdict.hpp"

#include <fmt/format.h>

namespace warpcamp {

namespace {

// These two take a Goal or a Bound.
std::optional<double> value_of(const auto& bound, const Metrics& metrics) {
  if (!metrics.contains(bound.metric) || (bound.per && !metrics.contains(*bound.per))) return {};
  const double divisor = bound.per ? metrics.at(*bound.per) : 1;
  return metrics.at(bound.metric) / (divisor > 0 ? divisor : 1);
}

bool holds(const auto& bound, const Metrics& metrics) {
  const std::optional<double> value = value_of(bound, metrics);
  return value && *value >= bound.at_least.value_or(*value) &&
         *value <= bound.at_most.value_or(*value);
}

}  // namespace

std::vector<GoalResult> judge_goals(const Lab& lab, const Metrics& metrics) {
  std::vector<GoalResult> results;
  for (const Goal& goal : lab.goals) {
    GoalResult& result = results.emplace_back(GoalResult{goal, value_of(goal, metrics)});
    if (!result.value) continue;
    result.met = holds(goal, metrics);
    if (goal.needs && !holds(*goal.needs, metrics)) {
      result.met = false;
      result.remark = "not until " + goal.needs->says;
    } else if (!*result.met && goal.otherwise && holds(*goal.otherwise, metrics)) {
      result.met = true;
      result.remark = "as " + goal.otherwise->says;
    }
  }
  return results;
}

std::string measurement_text(const GoalResult& result) {
  if (!result.remark.empty()) return result.remark;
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
