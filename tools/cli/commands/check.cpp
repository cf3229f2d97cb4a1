#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "cli/commands/commands.hpp"
#include "cli/commands/terminal_student.hpp"
#include "cli/terminal/terminal.hpp"
#include "common/text.hpp"
#include "engine/check/passes.hpp"
#include "engine/report/report.hpp"

namespace warpcamp::cli {
namespace {

Report check_and_print(const Runner& runner, const fs::path& file, const CheckSettings& settings) {
  std::string shown;
  const auto show_verdict = [&](const Report& report) {
    if (report.devices.simulator && !report.devices.no_gpu_reason.empty()) {
      const char* opening = report.devices.has_other_gpu ? "This is the simulator. "
                                                         : "No GPU, so this is the simulator. ";
      fmt::print("{}", styled(wrapped(opening + report.devices.no_gpu_reason, 0), Style::dim));
    }
    // Timing may add a note to a verdict that is on the screen already, or overturn it.
    const std::string text = verdict_text(report, terminal_layout());
    fmt::print("{}", text.starts_with(shown) ? text.substr(shown.size()) : text);
    std::fflush(stdout);
    shown = text;
  };
  Report report = check_file(runner, file, settings, show_verdict);
  show_verdict(report);
  fmt::print("{}", goals_text(report, terminal_layout()));
  return report;
}

// The verdict stands, whatever becomes of this.
void show_estimate(const Runner& runner, const fs::path& file) try {
  std::fflush(stdout);
  fmt::print("{}", brief_text(forecast_for(runner, file, read_model("")), terminal_layout()));
} catch (const Cancelled&) {
  throw;
} catch (const std::exception& error) {
  fmt::print("{}", brief_text({.declined = error.what()}, terminal_layout()));
}

std::string what_next(TerminalStudent& student, const Report& report) {
  const Lab& lab = report.lab;
  const LabRecord record = student.record().of(lab.id);
  if (report.status() == Status::passed && !lab.track.empty()) {
    std::string text = "\n";
    const auto step = student.next_step(lab);
    if (step) {
      text += fmt::format("To make it faster, {} is the {} step: {}.\n",
                          student.command("lesson " + step->id), lab.step ? "next" : "first",
                          step->title);
    } else if (lab.step && lab.step->name == lab.steps.back().name) {
      text += fmt::format("That is the top of the ladder of {}.\n", lab.base());
    }
    const auto next = student.next_after(lab);
    if (!next) return step ? text : text + "You have passed every lab.\n";
    return text + fmt::format("When you are ready, {} opens the next lab: {}.\n",
                              student.command(lab.step && step ? "lesson " + next->id : ""),
                              next->id);
  }
  constexpr int attempts_before_offer = 3;
  if (record.passed || record.hints > 0 || record.attempts < attempts_before_offer ||
      report.status() != Status::failed)
    return {};
  return fmt::format("\nStuck? {} gives a nudge.\n", student.command("hint " + lab.id));
}

std::string how_to_debug(const TerminalStudent& student, const Report& report,
                         const Options& options) {
  if (!report.can_be_debugged()) return {};
  const std::string file = options.solution       ? " --solution"
                           : options.starter      ? " --starter"
                           : options.file.empty() ? ""
                                                  : " --file " + shell_word(options.file);
  return fmt::format(
      "  To see what the threads did: {}\n",
      student.command(fmt::format("debug {}{} --seed {}", report.lab.id, file, report.seed)));
}

}  // namespace

Status check_command(const Options& options, const std::stop_token& stop) {
  const auto show = [&, terminal = terminal_control()](const ProgressEvent& event) {
    if (!options.json || event.type != ProgressEvent::Type::narration) terminal.on_event(event);
  };
  TerminalStudent student(options, {show, stop, options.memory_mb});
  const Lab lab = student.chosen_lab();
  if (!options.input.empty() && !fs::exists(options.input)) {
    throw misuse("There is no " + options.input + " to use as input.");
  }
  const SettingValues input_settings = choose_settings(lab.base(), lab.settings, options.settings);
  if (options.input.empty() && !options.settings.empty())
    throw misuse("--set says what to do with --input, and there is none.");
  const fs::path file = student.chosen_file(lab);
  const bool counts = student.owns(lab, file);
  if (counts) student.work_on(lab);

  const Runner runner = student.chosen_runner(lab, options.seed.value_or(fresh_seed()));
  const CheckSettings settings{options.device,
                               options.thorough,
                               options.input,
                               student.workspace().pictures(),
                               counts ? student.passing_file_below(lab).value_or("") : "",
                               input_settings};
  const Report report =
      options.json ? check_file(runner, file, settings) : check_and_print(runner, file, settings);
  if (counts) student.record_check(report);
  if (options.json) {
    print_json(report_json(report));
    return report.status();
  }
  fmt::print("{}", how_to_debug(student, report, options));
  if (report.is_right() && !report.devices.gpu) show_estimate(runner, file);
  if (counts && options.file.empty()) fmt::print("{}", what_next(student, report));
  return report.status();
}

}  // namespace warpcamp::cli
