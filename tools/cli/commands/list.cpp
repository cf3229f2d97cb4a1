#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "cli/commands/commands.hpp"
#include "cli/commands/terminal_student.hpp"

namespace warpcamp::cli {

Status list_command(const Options& options) {
  TerminalStudent student(options);
  if (!options.json) {
    fmt::print("{}", course_text(student));
    return Status::passed;
  }
  auto labs = nlohmann::json::array();
  for (const Lab& lab : student.course().labs()) {
    const LabRecord record = student.record().of(lab.id);
    labs.push_back(
        {{"id", lab.id},
         {"track", lab.track},
         {"title", lab.title},
         {"passed", record.passed},
         {"verdict", record.verdict.empty() ? nlohmann::json() : nlohmann::json(record.verdict)},
         {"attempts", record.attempts},
         {"hints", record.hints},
         {"goals_met", record.goals_met}});
  }
  print_json({{"labs", labs}, {"current", student.current().id}});
  return Status::passed;
}

}  // namespace warpcamp::cli
