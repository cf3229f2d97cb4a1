#include <fmt/format.h>

#include <csignal>
#include <cstring>

#include "cli/commands/commands.hpp"
#include "cli/terminal/terminal.hpp"
#include "common/process.hpp"
#include "common/text.hpp"
#include "engine/build/installation.hpp"
#include "engine/check/passes.hpp"
#include "engine/course/lab.hpp"
#include "engine/report/report.hpp"
#include "student/workspace.hpp"

namespace warpcamp::cli {

Status run_command(const Options& options) {
  read_source(options.file);
  const Control control{terminal_control().on_event, {}, options.memory_mb};
  const Devices devices = choose_devices(options.device, control);
  if (!devices.any()) throw inability(devices.why_none());
  if (!devices.gpu) {
    if (!devices.no_gpu_reason.empty()) {
      fmt::print(stderr, "No GPU, so this is the simulator. Its clock is not real.\n");
    }
    ensure_built({"warpcamp_simulator"}, control);
  }
  auto [program, outcome] = [&] {
    const Activity activity(control, "Compiling " + options.file);
    return compile_program(options.file,
                           devices.gpu ? gpu_target(*devices.gpu) : simulator_debug_target,
                           Workspace(options.workspace).cache(), control);
  }();
  if (!outcome.unchecked.empty()) throw inability(outcome.unchecked);
  name_real_files(outcome, options.file, nullptr);
  for (const Finding& finding : outcome.passed() ? outcome.warnings : outcome.findings) {
    fmt::print(stderr, "{}\n{}", outcome.passed() ? "Warning:" : "It does not compile:",
               finding_text(finding, terminal_layout()));
  }
  if (!outcome.passed()) return Status::failed;

  Command command{
      .arguments = {program}, .captured = false, .memory_limit = control.memory_limit()};
  append(command.arguments, options.passed_on);
  const Exit exit = run(command);
  if (exit.passed_memory_limit) {
    fmt::print(
        stderr, "{}",
        finding_text(explain_memory_limit("The program", command.memory_limit), terminal_layout()));
    return Status::failed;
  }
  // Whoever read its output has had enough. A shell gives that this status, and says nothing.
  if (exit.signal == SIGPIPE) return static_cast<Status>(128 + SIGPIPE);
  if (exit.signal != 0)
    throw Refusal(Status::failed, fmt::format("The program crashed: {}.", strsignal(exit.signal)));
  return static_cast<Status>(exit.status);
}

}  // namespace warpcamp::cli
