#include <fmt/format.h>

#include "cli/commands/commands.hpp"
#include "cli/commands/terminal_student.hpp"
#include "cli/terminal/terminal.hpp"
#include "common/text.hpp"
#include "engine/course/lab.hpp"
#include "engine/report/report.hpp"
#include "profile/limit.hpp"
#include "profile/nsight.hpp"

namespace warpcamp::cli {
namespace {

std::string readings_text(const Diagnosis& diagnosis) {
  std::string text;
  for (const auto& [name, value] : diagnosis.readings)
    text += fmt::format("    {:<17}{}\n", name, value);
  return text;
}

std::string diagnosis_text(const Diagnosis& diagnosis, const fs::path& file, const char* lead) {
  const Limit& limit = diagnosis.limit;
  const std::string heading = limit.name.empty() ? styled("Nothing stands out.", Style::green)
                                                 : styled(lead + limit.name + '.', Style::yellow);
  return readings_text(diagnosis) + '\n' + heading + '\n' +
         finding_text({.message = limit.evidence,
                       .advice = limit.advice,
                       .file = limit.file.empty() ? display_path(file) : limit.file,
                       .line = limit.line,
                       .picture = limit.picture},
                      terminal_layout());
}

std::string kernels_text(const std::vector<ProfiledKernel>& kernels) {
  std::string text;
  int launches = 0;
  for (const ProfiledKernel& kernel : kernels) {
    text += fmt::format(
        "  {:>9}  {}{}\n", duration_text(kernel.seconds), printable(fitted(kernel.name, 60)),
        kernel.launches > 1 ? fmt::format(", in {} launches", kernel.launches) : "");
    launches += kernel.launches;
  }
  if (launches == most_profiled_launches)
    text += fmt::format("  Only the first {} launches are profiled.\n", launches);
  if (launches > 1)
    text +=
        fmt::format("  The longest launch of {}:\n", printable(fitted(kernels.front().name, 60)));
  return text;
}

Status refuse_to_profile(const Report& report) {
  fmt::print("{}", verdict_text(report, terminal_layout()));
  if (report.status() == Status::failed)
    fmt::print("Only code that is right is worth profiling.\n");
  return report.status();
}

Status profile_on_simulator(const Runner& runner, Report report) {
  runner.prepare(true);
  {
    const Activity activity(runner.control, "Counting on the simulator");
    report.outcome = runner.run(counting_pass(), {{"yours", report.file}}).outcomes.front();
  }
  if (!report.outcome.passed()) return refuse_to_profile(report);
  const Forecast own = forecast_for(runner, report.file, read_model(""));
  fmt::print("{} {}   {} on the simulator, which counts but does not time\n",
             styled("PROFILE", Style::bold), report.lab.id, report.outcome.counted_case);
  const Diagnosis counts = diagnose_counts(report.outcome);
  if (!own.declined.empty()) {
    fmt::print("{}{}", diagnosis_text(counts, report.file, "The chief waste is "),
               brief_text(own, terminal_layout()));
    return Status::passed;
  }
  // A small case shows how requests are made, but not what limits the real one.
  fmt::print("{}\n{}",
             counts.limit.picture.empty()
                 ? readings_text(counts)
                 : diagnosis_text(counts, report.file, "Requests are wasted on "),
             forecast_text(own, terminal_layout()));
  return Status::passed;
}

}  // namespace

Status profile_command(const Options& options) {
  TerminalStudent student(options);
  const Lab lab = student.chosen_lab();
  const fs::path file = student.chosen_file(lab);
  read_source(file);
  const Runner runner = student.chosen_runner(lab, fresh_seed());
  Report report{.lab = lab,
                .file = file,
                .seed = runner.seed,
                .devices = choose_devices(options.device, runner.control).for_lab(lab)};
  if (!report.devices.any()) throw inability(report.devices.why_none());
  if (!report.devices.gpu) return profile_on_simulator(runner, report);

  const fs::path kept = student.workspace().folder() / "profiles" / (lab.file_stem() + ".ncu-rep");
  const NsightProfile profile = run_nsight(runner, {"yours", file}, *report.devices.gpu, kept);
  if (!profile.problem.empty()) {
    if (!report.devices.simulator) throw inability(profile.problem);
    fmt::print("{}\n",
               wrapped(printable(profile.problem) + "\nMeanwhile, the simulator's counters:", 0));
    return profile_on_simulator(runner, report);
  }
  report.outcome = profile.outcome;
  if (!report.outcome.passed()) return refuse_to_profile(report);
  fmt::print("{} {}   {} on the {}\n{}{}\nFor everything else, open {} in ncu-ui.\n",
             styled("PROFILE", Style::bold), lab.id, profile.workload,
             report.devices.gpu->device.name, kernels_text(profile.kernels),
             diagnosis_text(diagnose_hardware(profile.kernels.front(), profile.lines), file,
                            "Limited by "),
             printable(display_path(kept)));
  return Status::passed;
}

}  // namespace warpcamp::cli
