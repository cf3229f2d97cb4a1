#include "instructor/grading/rubric.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "common/text.hpp"

namespace warpcamp {
namespace {

double to_hundredths(double points) { return std::round(points * 100) / 100; }

double points_of(const std::string& name, const nlohmann::json& value) {
  constexpr double most_points = 1e6;
  if (value.is_number() && value >= 0 && value <= most_points) return value;
  throw std::invalid_argument(fmt::format(
      "\"{}\" needs a number of points from 0 to {:.0f}, without quotes", name, most_points));
}

void require_goal_of(const Lab& lab, const std::string& name) {
  std::vector<std::string> names;
  names.reserve(lab.goals.size());
  for (const Goal& goal : lab.goals) names.push_back(goal.name);
  if (std::ranges::count(names, name) > 0) return;
  throw std::invalid_argument(fmt::format("{} has no goal \"{}\"; it has {}", lab.id, name,
                                          names.empty() ? "none" : join(names, ", ")));
}

}  // namespace

double Rubric::total() const {
  double sum = correct;
  for (const auto& [name, points] : goals) sum += points;
  return sum;
}

Rubric default_rubric(const Lab& lab) {
  constexpr std::size_t for_all_goals = 30;
  Rubric rubric{.correct = 100};
  // Without a standard goal that is required, an answer is no answer: it adds nothing to a right
  // one.
  const auto earns = [](const Goal& goal) { return !goal.is_standard || !goal.required; };
  for (const Goal& goal : lab.goals) {
    if (!earns(goal)) continue;
    const std::size_t whole_points = for_all_goals / std::ranges::count_if(lab.goals, earns);
    rubric.goals[goal.name] = static_cast<double>(whole_points);
    rubric.correct -= rubric.goals[goal.name];
  }
  return rubric;
}

Rubric load_rubric(const fs::path& file, const Lab& lab) {
  try {
    const auto object =
        nlohmann::json::parse(read_text(file), nullptr, true, /*ignore_comments=*/true);
    if (!object.contains("correct")) throw std::invalid_argument("it has no \"correct\" points");
    Rubric rubric;
    for (const auto& item : object.items()) {
      if (item.key() == "correct") {
        rubric.correct = points_of(item.key(), item.value());
      } else if (item.key() == "goals") {
        for (const auto& goal : item.value().items()) {
          require_goal_of(lab, goal.key());
          rubric.goals[goal.key()] = points_of(goal.key(), goal.value());
        }
      } else if (item.key() != "format") {
        throw std::invalid_argument(fmt::format("unknown key \"{}\"", item.key()));
      } else if (item.value() != 1) {
        throw std::invalid_argument("its format is not 1");
      }
    }
    if (rubric.correct == 0) throw std::invalid_argument("\"correct\" has to be worth something");
    return rubric;
  } catch (const Refusal&) {
    throw;
  } catch (const std::exception& error) {
    throw misuse("{}: {}.", display_path(file), error.what());
  }
}

std::string rubric_text(const Rubric& rubric) {
  std::vector<std::string> goals;
  goals.reserve(rubric.goals.size());
  for (const auto& [name, points] : rubric.goals) {
    goals.push_back(fmt::format("{}: {}", nlohmann::json(name).dump(), points));
  }
  return fmt::format("{{\n  \"format\": 1,\n  \"correct\": {},\n  \"goals\": {{{}}}\n}}\n",
                     rubric.correct, join(goals, ", "));
}

std::optional<Score> score_report(const Rubric& rubric, const Report& report) {
  if (report.status() == Status::unchecked) return {};
  const bool right = report.status() == Status::passed;
  Score score{.credits = {{"correct", right ? rubric.correct : 0, rubric.correct}}};
  double possible = rubric.correct;
  for (const GoalResult& result : report.goals) {
    const auto entry = rubric.goals.find(result.goal.name);
    if (entry == rubric.goals.end() || entry->second == 0) continue;
    if (result.goal.is_timed() && !report.devices.gpu) continue;
    if (right && !result.met) return {};
    score.credits.push_back(
        {entry->first, right && result.met == true ? entry->second : 0, entry->second});
    possible += entry->second;
  }
  const double scale = rubric.total() / possible;
  for (Credit& credit : score.credits) {
    score.points += credit.earned * scale;
    credit.earned = to_hundredths(credit.earned * scale);
    credit.possible = to_hundredths(credit.possible * scale);
  }
  score.points = to_hundredths(score.points);
  return score;
}

std::string points_text(double points) { return fmt::format("{:.10g}", to_hundredths(points)); }

}  // namespace warpcamp
