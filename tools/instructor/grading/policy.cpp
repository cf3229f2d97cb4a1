#include "instructor/grading/policy.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "common/text.hpp"
#include "engine/check/gpu_model.hpp"
#include "engine/course/manifest.hpp"

namespace warpcamp {
namespace {

using nlohmann::json;

double number_at(const json& object, const std::string& key, double otherwise, double most = 1e6) {
  const json value = object.value(key, json(otherwise));
  if (value.is_number() && value >= 0 && value <= most) return value;
  throw std::invalid_argument(
      fmt::format("\"{}\" needs a number from 0 to {:.0f}, without quotes", key, most));
}

json group_at(const json& object, const std::string& key) {
  json group = object.value(key, json::object());
  if (group.is_object()) return group;
  throw std::invalid_argument(fmt::format("\"{}\" needs keys and values between {{ and }}", key));
}

void require_goal_of(const Lab& lab, const std::string& name) {
  std::vector<std::string> names;
  names.reserve(lab.goals.size());
  for (const Goal& goal : lab.goals) names.push_back(goal.name);
  if (std::ranges::count(names, name) > 0) return;
  throw std::invalid_argument(fmt::format("{} has no goal \"{}\"; it has {}", lab.id, name,
                                          names.empty() ? "none" : join(names, ", ")));
}

Rubric parse_rubric(const json& object, const Lab& lab) {
  Rubric rubric = default_rubric(lab);
  if (object.contains("correct") || object.contains("goals")) {
    rubric = {.correct = number_at(object, "correct", 0)};
    if (rubric.correct == 0) throw std::invalid_argument("\"correct\" has to be worth something");
  }
  const json goals = group_at(object, "goals");
  for (const auto& goal : goals.items()) {
    require_goal_of(lab, goal.key());
    rubric.goals[goal.key()] = number_at(goals, goal.key(), 0);
  }
  rubric.partial = number_at(object, "partial", 0, 1);
  const json speed = group_at(object, "speed");
  allow_only(speed, {"points", "from", "to", "model"});
  rubric.speed = {number_at(speed, "points", 0), number_at(speed, "from", 0),
                  number_at(speed, "to", 1)};
  if (rubric.speed.to <= rubric.speed.from)
    throw std::invalid_argument(R"(the speed's "to" has to be above its "from")");
  if (rubric.speed.points > 0 && std::ranges::none_of(lab.goals, &Goal::is_timed))
    throw std::invalid_argument(lab.id + " is not timed, and can have no points for speed");
  if (speed.contains("model")) {
    const std::vector<std::string> models = shipped_models();
    if (speed["model"].is_string()) rubric.speed.model = speed["model"];
    if (std::ranges::count(models, rubric.speed.model) == 0)
      throw std::invalid_argument("the speed's \"model\" has to be one of " + join(models, ", "));
    if (!read_model(rubric.speed.model).recorded_seconds(lab, "vendor"))
      throw std::invalid_argument(lab.id +
                                  " has no peer with a recorded time, to hold an estimate against");
  }
  return rubric;
}

Policy parse_policy(const json& object, const std::vector<Lab>& labs) {
  if (!object.is_object() || object.empty())
    throw std::invalid_argument("it has no keys between { and }");
  allow_only(object,
             {"format", "correct", "goals", "partial", "speed", "labs", "late", "missing_is_zero"});
  if (object.value("format", json(1)) != 1) throw std::invalid_argument("its format is not 1");
  const json late = group_at(object, "late");
  allow_only(late, {"percent", "per_day", "most"});
  const json missing_is_zero = object.value("missing_is_zero", json(false));
  if (!missing_is_zero.is_boolean())
    throw std::invalid_argument("\"missing_is_zero\" needs true or false, without quotes");
  Policy policy{.late = {number_at(late, "percent", 0, 100), number_at(late, "per_day", 0, 100),
                         number_at(late, "most", 100, 100)},
                .missing_is_zero = missing_is_zero};

  const json by_lab = group_at(object, "labs");
  for (const auto& entry : by_lab.items()) {
    if (std::ranges::count(labs, entry.key(), &Lab::id) == 0)
      throw std::invalid_argument(
          fmt::format("\"{}\" is not a lab of this assignment", entry.key()));
  }
  std::vector<double> weights;
  for (const Lab& lab : labs) {
    json own = group_at(by_lab, lab.id);
    allow_only(own, {"weight", "correct", "goals", "partial", "speed"});
    own.insert(object.begin(), object.end());  // What the lab does not say itself.
    policy.rubrics.push_back(parse_rubric(own, lab));
    weights.push_back(number_at(own, "weight", 0));
  }
  const double sum = std::reduce(weights.begin(), weights.end());
  for (std::size_t i = 0; i < labs.size() && sum > 0; ++i) {
    if (weights[i] == 0)
      throw std::invalid_argument(labs[i].id +
                                  " needs a \"weight\" above 0, as other labs have one");
    policy.rubrics[i].scale_to(100 * weights[i] / sum);
  }
  return policy;
}

}  // namespace

double Policy::total() const {
  double sum = 0;
  for (const Rubric& rubric : rubrics) sum += rubric.total();
  return to_hundredths(sum);
}

Policy load_policy(const fs::path& file, const std::vector<Lab>& labs) try {
  return parse_policy(parse_json(read_text(file)), labs);
} catch (const std::invalid_argument& error) {
  throw misuse("{}: {}.", display_path(file), error.what());
}

Policy default_policy(const std::vector<Lab>& labs) { return parse_policy({{"format", 1}}, labs); }

std::string rubrics_text(const std::vector<Rubric>& rubrics, const std::vector<Lab>& labs) {
  nlohmann::ordered_json file = {{"format", 1}};
  for (std::size_t i = 0; i < labs.size(); ++i) {
    const auto& [correct, goals, partial, speed] = rubrics[i];
    auto& entry = labs.size() == 1 ? file : file["labs"][labs[i].id];
    entry["correct"] = correct;
    entry["goals"] = goals;
    if (partial > 0) entry["partial"] = partial;
    if (speed.points > 0)
      entry["speed"] = {{"points", speed.points}, {"from", speed.from}, {"to", speed.to}};
    if (speed.points > 0 && !speed.model.empty()) entry["speed"]["model"] = speed.model;
  }
  return file.dump(2) + '\n';
}

}  // namespace warpcamp
