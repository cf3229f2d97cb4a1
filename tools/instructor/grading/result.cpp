#include "instructor/grading/result.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "common/text.hpp"
#include "engine/report/report.hpp"
#include "estimate/estimate.hpp"
#include "instructor/grading/names.hpp"

namespace warpcamp {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Fingerprint, digest, instructions)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Result, unchecked, findings, goals, text)

namespace {

constexpr std::size_t most_kept_findings = 8;
constexpr std::size_t longest_text = 2000;

constexpr std::array result_figures = {std::pair{"seconds", &Result::seconds},
                                       std::pair{"speed", &Result::speed},
                                       std::pair{"cases_share", &Result::cases_share}};

void shorten(std::string& text) { text.resize(std::min(text.size(), longest_text)); }

// A #line directive can name any file, and the report would quote it.
void confine(std::string& file, int& line, const fs::path& folder) {
  const fs::path own = folder / fs::path(file).filename();
  if (std::error_code absent; fs::is_regular_file(own, absent)) {
    file = own;
  } else {
    file.clear();
    line = 0;
  }
}

void tame(std::vector<Finding>& findings, const fs::path& folder) {
  findings.resize(std::min(findings.size(), most_kept_findings));
  for (Finding& finding : findings) {
    confine(finding.file, finding.line, folder);
    confine(finding.other_file, finding.other_line, folder);
    for (std::string* text :
         {&finding.message, &finding.advice, &finding.test_case, &finding.picture})
      shorten(*text);
  }
}

}  // namespace

Result result_of(Report report) {
  const fs::path folder = report.file.parent_path();
  Outcome& outcome = report.outcome;
  tame(outcome.findings, folder);
  tame(outcome.warnings, folder);
  for (LineCost& cost : outcome.lines) {
    confine(cost.file, cost.line, folder);
    shorten(cost.picture);
    cost.access = one_line(cost.access);
  }
  shorten(outcome.unchecked);

  Result result{.unchecked = one_line(outcome.unchecked),
                .text = verdict_text(report, {}) + goals_text(report, {})};
  replace_all(result.text, folder.string() + '/', "");
  for (const Finding& finding : outcome.findings)
    result.findings.emplace_back(name_of(finding.kind));
  for (const GoalResult& goal : report.goals) {
    if (goal.met) result.goals[goal.goal.name] = *goal.met;
  }
  for (const Metric share : {Metric::share_of_ceiling, Metric::share_of_peer}) {
    if (outcome.metrics.contains(share) &&
        std::ranges::count(report.lab.goals, share, &Goal::metric) > 0)
      result.speed = outcome.metrics[share];
  }
  if (outcome.metrics.contains(Metric::seconds)) result.seconds = outcome.metrics[Metric::seconds];
  return result;
}

void add_estimate(const Runner& runner, const Report& report, const std::string& model,
                  Result& result) {
  if (model.empty() || !report.outcome.passed()) return;
  Forecast own = forecast(runner, {"yours", report.file}, read_model(model));
  own.estimate.parts.clear();  // Their lines could name any file.
  own.declined = one_line(own.declined);
  result.text += brief_text(own, {});
  if (!own.declined.empty() || own.estimate.seconds <= 0) return;
  result.speed =
      own.model.recorded_seconds(report.lab, "vendor").value_or(0) / own.estimate.seconds;
  result.estimated_on = model;
}

void save_result(const fs::path& file, const Result& result) {
  nlohmann::json object = result;
  object["format"] = result_format;
  object["fingerprint"] = result.fingerprint;
  if (!result.estimated_on.empty()) object["estimated_on"] = result.estimated_on;
  for (const auto& [name, figure] : result_figures) {
    if (result.*figure) object[name] = *(result.*figure);
  }
  write_file(file, object.dump(2, ' ', false, nlohmann::json::error_handler_t::replace));
}

std::optional<Result> load_result(const fs::path& file, int format) try {
  const auto object = nlohmann::json::parse(read_file(file));
  if (object.at("format") != format) return {};
  Result result = object;
  result.fingerprint = object.value("fingerprint", Fingerprint{});
  result.estimated_on = object.value("estimated_on", "");
  for (const auto& [name, figure] : result_figures) {
    if (object.contains(name)) result.*figure = object[name].get<double>();
  }
  return result;
} catch (const std::exception&) {
  return {};
}

}  // namespace warpcamp
