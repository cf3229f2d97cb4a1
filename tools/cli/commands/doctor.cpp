#include <fmt/format.h>

#include <map>
#include <nlohmann/json.hpp>

#include "cli/commands/commands.hpp"
#include "cli/terminal/terminal.hpp"
#include "common/text.hpp"
#include "doctor/diagnosis.hpp"
#include "doctor/machine.hpp"
#include "doctor/needs.hpp"
#include "student/workspace.hpp"

namespace warpcamp::cli {
namespace {

using namespace doctor;

std::vector<Lab> labs_and_ways(const Course& course) {
  std::vector<Lab> labs = with_steps_and_ways(course.labs());
  std::erase_if(labs, [](const Lab& lab) { return lab.step.has_value(); });
  return labs;
}

void print_fact(std::string_view name, const std::string& value) {
  fmt::print("  {:<11}{}\n", name, printable(value));
}

void print_facts(const Machine& machine) {
  fmt::print("{}\n", styled("This machine", Style::bold));
  print_fact("Toolkit", machine.nvcc.empty()
                            ? "none"
                            : fmt::format("CUDA {}, {}", machine.cuda_version, machine.nvcc));
  if (!machine.host_compiler.empty()) print_fact("Compiler", machine.host_compiler);
  const std::vector<std::string> libraries(machine.libraries.begin(), machine.libraries.end());
  print_fact("Libraries", libraries.empty() ? "none" : join(libraries, ", "));
  print_fact("Driver", machine.driver_version == 0
                           ? "none"
                           : fmt::format("for CUDA up to {}.{}", machine.driver_version / 1000,
                                         machine.driver_version % 1000 / 10));
  print_fact("GPU", machine.gpu.empty() ? "none"
                                        : fmt::format("{}, compute capability {}.{}; {} in all",
                                                      machine.gpu, machine.capability / 10,
                                                      machine.capability % 10, machine.gpu_count));
  print_fact("Workspace", machine.workspace);
}

void print_problem(const Problem& problem) {
  fmt::print("\n{}\n{}{}    {}\n",
             problem.minor ? styled("Note", Style::yellow) : styled("Problem", Style::red),
             wrapped(printable(problem.cause), 2), wrapped(printable(problem.fix), 2),
             styled(printable(problem.command), Style::cyan));
}

std::string trial_text(const Attempt& compile, const Attempt& launch) {
  if (!compile.tried) return "not tried";
  if (!compile.worked) return "does not compile";
  return launch.worked ? "compiled, launched, and gave the right answer" : "compiled, but failed";
}

std::string where_text(const Readiness& ready) {
  if (!ready.missing.empty()) {
    return (ready.devices.empty() ? "Need " : "Run on the simulator; the GPU needs ") +
           join(ready.missing, " and ");
  }
  if (ready.devices.empty()) return "Cannot run here";
  std::string text = ready.devices.size() == 2   ? "Run on the GPU and the simulator"
                     : ready.devices[0] == "gpu" ? "Run on the GPU"
                                                 : "Run on the simulator, without times";
  if (!ready.missing_for_bench.empty()) {
    text += "; their peers need " + join(ready.missing_for_bench, " and ");
  }
  return text;
}

void print_diagnosis(const Machine& machine, const Course& course) {
  print_facts(machine);
  for (const Problem& problem : diagnose(machine)) print_problem(problem);

  fmt::print("\n{}\n", styled("A trial kernel", Style::bold));
  print_fact("Simulator", trial_text(machine.simulator_compile, machine.simulator_launch));
  print_fact("GPU", trial_text(machine.gpu_compile, machine.gpu_launch));

  std::map<std::string, std::vector<std::string>> groups;
  for (const Lab& lab : labs_and_ways(course)) {
    groups[where_text(readiness(lab, machine))].push_back(lab.id);
  }
  for (const auto& [where, ids] : groups) {
    fmt::print("\n{}\n{}", styled(where, Style::bold), wrapped(join(ids, ", "), 2));
  }
}

nlohmann::json diagnosis_json(const Machine& machine, const Course& course, bool is_ready) {
  auto problems = nlohmann::json::array();
  for (const auto& [id, cause, fix, command, minor] : diagnose(machine)) {
    problems.push_back(
        {{"id", id}, {"cause", cause}, {"fix", fix}, {"command", command}, {"minor", minor}});
  }
  auto labs = nlohmann::json::array();
  for (const Lab& lab : labs_and_ways(course)) {
    const Readiness ready = readiness(lab, machine);
    labs.push_back({{"id", lab.id},
                    {"devices", ready.devices},
                    {"missing", ready.missing},
                    {"missing_for_bench", ready.missing_for_bench}});
  }
  return {{"ready", is_ready},
          {"problems", problems},
          {"labs", labs},
          {"machine", machine_json(machine)}};
}

}  // namespace

Status doctor_command(const Options& options, const DoctorOptions& own) {
  const Course course = course_of(options);
  if (own.table) {
    fmt::print("{}", device_page(labs_and_ways(course)));
    return Status::passed;
  }
  const Machine machine = own.report.empty()
                              ? survey(Workspace(options.workspace).folder(), terminal_control())
                              : read_machine(own.report);
  const bool on_gpu = machine.gpu_launch.worked && options.device != DeviceChoice::simulator;
  const bool on_simulator = machine.simulator_launch.worked && options.device != DeviceChoice::gpu;
  const bool is_ready = machine.workspace_is_writable && (on_gpu || on_simulator);
  if (options.json) {
    print_json(diagnosis_json(machine, course, is_ready));
  } else {
    print_diagnosis(machine, course);
  }
  return is_ready ? Status::passed : Status::unchecked;
}

}  // namespace warpcamp::cli
