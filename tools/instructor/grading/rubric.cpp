#include "instructor/grading/rubric.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace warpcamp {

double Rubric::total() const {
  double sum = correct + speed.points;
  for (const auto& [name, points] : goals) sum += points;
  return sum;
}

void Rubric::scale_to(double points) {
  const double factor = points / total();
  correct *= factor;
  speed.points *= factor;
  for (auto& [name, worth] : goals) worth *= factor;
}

Rubric default_rubric(const Lab& lab) {
  constexpr std::size_t for_all_goals = 30;
  Rubric rubric{.correct = 100};
  // Every right answer has met the standard goal that is required, and all those of a step.
  const auto earns = [&](const Goal& goal) {
    return !lab.step && (!goal.is_standard || !goal.required);
  };
  for (const Goal& goal : lab.goals) {
    if (!earns(goal)) continue;
    const std::size_t whole_points = for_all_goals / std::ranges::count_if(lab.goals, earns);
    rubric.goals[goal.name] = static_cast<double>(whole_points);
    rubric.correct -= rubric.goals[goal.name];
  }
  return rubric;
}

std::optional<Score> score_of(const Rubric& rubric, const Lab& lab, const Result& result,
                              bool on_gpu) {
  const bool right = result.findings.empty();
  if (!result.unchecked.empty() || (!right && rubric.partial > 0 && !result.cases_share)) return {};
  const double share = right ? 1 : rubric.partial * result.cases_share.value_or(0);
  Score score{.credits = {{"correct", share * rubric.correct, rubric.correct}}};
  for (const Goal& goal : lab.goals) {
    const auto entry = rubric.goals.find(goal.name);
    if (entry == rubric.goals.end() || entry->second == 0 || (goal.is_timed() && !on_gpu)) continue;
    if (right && !result.goals.contains(goal.name)) return {};
    const bool is_met = right && result.goals.at(goal.name);
    score.credits.push_back({goal.name, is_met ? entry->second : 0, entry->second});
  }
  if (const auto& [points, from, to, model] = rubric.speed;
      points > 0 && (on_gpu || !model.empty())) {
    if (right && (!result.speed || (!on_gpu && result.estimated_on != model))) return {};
    const double reached = right ? std::clamp((*result.speed - from) / (to - from), 0.0, 1.0) : 0;
    score.credits.push_back({"speed", reached * points, points});
  }

  double possible = 0;
  for (const Credit& credit : score.credits) possible += credit.possible;
  const double scale = rubric.total() / possible;
  for (Credit& credit : score.credits) {
    score.points += credit.earned * scale;
    credit.earned = to_hundredths(credit.earned * scale);
    credit.possible = to_hundredths(credit.possible * scale);
  }
  score.points = to_hundredths(score.points);
  return score;
}

double to_hundredths(double points) { return std::round(points * 100) / 100; }

std::string points_text(double points) { return fmt::format("{:.10g}", to_hundredths(points)); }

}  // namespace warpcamp
