#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "cli/commands/commands.hpp"
#include "cli/commands/terminal_student.hpp"

namespace warpcamp::cli {

namespace {

nlohmann::json standing_json(const std::string& id, const std::string& title, Student& student) {
  const LabRecord record = student.record().of(id);
  return {{"id", id},
          {"title", title},
          {"passed", record.passed},
          {"verdict", record.verdict.empty() ? nlohmann::json() : nlohmann::json(record.verdict)},
          {"attempts", record.attempts},
          {"hints", record.hints},
          {"goals_met", record.goals_met}};
}

}  // namespace

Status list_command(const Options& options) {
  TerminalStudent student(options);
  if (!options.json) {
    fmt::print("{}", course_text(student));
    return Status::passed;
  }
  auto labs = nlohmann::json::array();
  for (const Lab& lab : student.course().labs()) {
    auto steps = nlohmann::json::array();
    for (const Step& step : lab.steps)
      steps.push_back(standing_json(lab.id_of(step), step.title, student));
    auto ways = nlohmann::json::array();
    for (const Way& way : lab.ways)
      ways.push_back(standing_json(lab.id_of(way), way.title, student));
    labs.emplace_back(standing_json(lab.id, lab.title, student))
        .update({{"track", lab.track}, {"steps", steps}, {"ways", ways}});
  }
  print_json({{"labs", labs}, {"current", student.current().id}});
  return Status::passed;
}

}  // namespace warpcamp::cli
