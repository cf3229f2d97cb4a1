#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "cli/commands/commands.hpp"
#include "cli/commands/terminal_student.hpp"
#include "cli/terminal/terminal.hpp"
#include "engine/build/installation.hpp"
#include "engine/report/report.hpp"
#include "estimate/estimate.hpp"

namespace warpcamp::cli {

Status estimate_command(const Options& options) {
  TerminalStudent student(options, {terminal_control().on_event, {}, options.memory_mb});
  const Lab lab = student.chosen_lab();
  const GpuModel model = read_model(options.model);
  const fs::path file = student.chosen_file(lab);
  if (!has_simulator())
    throw inability("An estimate needs the simulator, and this build has none.");
  const Runner runner = student.chosen_runner(lab, fresh_seed());

  // Wrong code is often very fast.
  Lab without_goals = lab;
  without_goals.goals.clear();
  const Report report = check_file(student.chosen_runner(without_goals, runner.seed), file,
                                   {DeviceChoice::simulator});
  if (!report.outcome.passed()) {
    if (!options.json) fmt::print("{}", verdict_text(report, terminal_layout()));
    throw Refusal(report.status(), "Only code that is known to be right gets an estimate.");
  }

  Forecast own = forecast_for(runner, file, model);
  if (!own.declined.empty()) {
    if (!options.json) throw inability("No estimate. " + own.declined);
    print_json(forecast_json(own));
    return Status::unchecked;
  }
  if (!options.json) fmt::print("{}", forecast_text(own, terminal_layout()));
  std::fflush(stdout);
  {
    const Activity activity(runner.control, "Estimating what stands beside it");
    const std::vector<Yardstick> ladder =
        ladder_yardsticks(runner, own, student.passing_file_below(lab).value_or(""));
    own.beside.insert(std::ranges::find(own.beside, true, &Yardstick::is_measured), ladder.begin(),
                      ladder.end());
  }
  if (options.json) {
    print_json(forecast_json(own));
  } else if (!own.beside.empty()) {
    fmt::print("\n  Beside it:\n{}", yardsticks_text(own, terminal_layout()));
  }
  return Status::passed;
}

Status calibrate_command(const Options& options) {
  const Control control = terminal_control();
  const fs::path out = fs::absolute(options.out);
  if (fs::is_directory(out) || !fs::is_directory(out.parent_path()))
    throw misuse("--out must name a file in a folder that exists.");
  const Devices devices = choose_devices(DeviceChoice::gpu, control);
  if (!devices.gpu) throw inability("Only a GPU can be measured. " + devices.why_none());
  const std::string model = calibrate(*devices.gpu, Workspace(options.workspace).cache(), control);
  if (fs::exists(out)) {
    const fs::path backup = backup_path(out.parent_path(), out);
    fs::copy_file(out, backup);
    fmt::print("The file that was there is now {}.\n", printable(display_path(backup)));
  }
  write_file(out, model);
  fmt::print(
      "{} is a model of the {}. Give it to `warpcamp estimate` with --model, or to every command "
      "in WARPCAMP_MODEL.\n",
      printable(display_path(out)), devices.gpu->device.name);
  return Status::passed;
}

}  // namespace warpcamp::cli
