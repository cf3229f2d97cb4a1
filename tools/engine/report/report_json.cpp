#include "engine/report/report.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace warpcamp {
namespace {

using nlohmann::json;

template <class T>
json or_null(const std::optional<T>& value) {
  return value ? json(*value) : json();
}

json findings_json(const std::vector<Finding>& findings, const fs::path& checked_file) {
  json list = json::array();
  for (const Finding& finding : findings) {
    const auto line = [](int number) { return number > 0 ? json(number) : json(); };
    const fs::path file = finding.file.empty() ? checked_file : fs::path(finding.file);
    list.push_back(
        {{"kind", name_of(finding.kind)},
         {"message", finding.message},
         {"advice", finding.advice},
         {"file", file.filename().string()},
         {"line", line(finding.line)},
         {"other_file",
          finding.other_line > 0 ? json(fs::path(finding.other_file).filename().string()) : json()},
         {"other_line", line(finding.other_line)},
         {"case", finding.test_case},
         {"picture", finding.picture}});
  }
  return list;
}

}  // namespace

json metrics_json(const Metrics& metrics) {
  json object = json::object();
  for (const auto& [metric, value] : metrics) object[std::string(name_of(metric))] = value;
  return object;
}

json report_json(const Report& report) {
  const Outcome& outcome = report.outcome;
  json goals = json::array();
  for (const GoalResult& result : report.goals) {
    goals.push_back({{"name", result.goal.name},
                     {"met", or_null(result.met)},
                     {"value", or_null(result.value)}});
  }
  json not_tried = json::array();
  for (const auto& [what, why] : outcome.not_tried)
    not_tried.push_back(fmt::format("{}: {}", what, why));
  json times = json::array();
  for (const auto& [name, figures] : report.times)
    times.emplace_back(metrics_json(figures))["name"] = name;
  json parts = json::array();
  for (const LabPart& part : report.parts) {
    parts.push_back({{"lab", part.lab.base()},
                     {"answers", part.lab.id},
                     {"file", part.file.filename().string()},
                     {"yours", part.is_own}});
  }
  return {{"lab", report.lab.id},
          {"device", report.devices.gpu         ? json("gpu")
                     : report.devices.simulator ? json("sim")
                                                : json()},
          {"gpu", report.devices.gpu ? json(report.devices.gpu->device.name) : json()},
          {"seed", report.seed},
          {"verdict", report.verdict()},
          {"reason", outcome.unchecked},
          {"findings", findings_json(outcome.findings, report.file)},
          {"warnings", findings_json(outcome.warnings, report.file)},
          {"passed_cases", outcome.passed_cases},
          {"not_tried", not_tried},
          {"goals", goals},
          {"metrics", metrics_json(outcome.metrics)},
          {"times", times},
          {"gain", or_null(report.gain)},
          {"results", outcome.results},
          {"pictures", outcome.pictures},
          {"parts", parts},
          {"text", outcome.text},
          {"output", outcome.printed}};
}

}  // namespace warpcamp
