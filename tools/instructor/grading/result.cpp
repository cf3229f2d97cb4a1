#include "instructor/grading/result.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "common/text.hpp"
#include "engine/report/report.hpp"
#include "instructor/grading/names.hpp"

namespace warpcamp {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Result, unchecked, findings, goals, text)

namespace {

constexpr std::size_t most_kept_findings = 8;
constexpr std::size_t longest_text = 2000;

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
  return result;
}

Report report_of(const Result& result, const Lab& lab, bool on_gpu) {
  Report report{.lab = lab, .outcome = {.unchecked = result.unchecked}};
  if (on_gpu) report.devices.gpu.emplace();
  report.outcome.findings.resize(result.findings.size());
  for (const Goal& goal : lab.goals) {
    report.goals.push_back({goal});
    if (result.goals.contains(goal.name)) report.goals.back().met = result.goals.at(goal.name);
  }
  return report;
}

void save_result(const fs::path& file, const Result& result) {
  nlohmann::json object = result;
  object["format"] = result_format;
  write_file(file, object.dump(2, ' ', false, nlohmann::json::error_handler_t::replace));
}

std::optional<Result> load_result(const fs::path& file, int format) try {
  const auto object = nlohmann::json::parse(read_file(file));
  if (object.at("format") != format) return {};
  return object.get<Result>();
} catch (const std::exception&) {
  return {};
}

}  // namespace warpcamp
