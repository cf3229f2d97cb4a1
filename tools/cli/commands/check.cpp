#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "cli/commands/commands.hpp"
#include "cli/passes.hpp"
#include "cli/report_json.hpp"
#include "cli/report_text.hpp"
#include "cli/terminal.hpp"
#include "cli/workspace.hpp"

namespace warpcamp::cli {
namespace {

Lab choose_lab(const Options& options) {
  if (!options.lab.empty()) return find_lab(options.lab);
  if (!options.file.empty()) return find_lab(fs::path(options.file).stem());
  return course_labs().at(0);
}

fs::path choose_file(const Options& options, const Lab& lab, const Workspace& workspace) {
  if (!options.file.empty()) return options.file;
  if (options.solution) return lab.solution().source;
  if (options.starter) return lab.starter().source;
  if (workspace.open(lab)) {
    fmt::print(stderr, "Created {} from the starter. That is the file to edit.\n", display_path(workspace.file_for(lab)));
  }
  return workspace.file_for(lab);
}

Report check_and_print(const Lab& lab, const fs::path& file, const CheckSettings& settings) {
  std::string shown;
  const auto show_verdict = [&](const Report& report) {
    if (report.devices.simulator && !report.devices.no_gpu_reason.empty()) {
      fmt::print("{}", styled(wrapped("No GPU, so this is the simulator. " + report.devices.no_gpu_reason, 0), Style::dim));
    }
    // Timing may add a note to a verdict that is on the screen already, or overturn it.
    const std::string text = verdict_text(report);
    fmt::print("{}", text.starts_with(shown) ? text.substr(shown.size()) : text);
    std::fflush(stdout);
    shown = text;
  };
  Report report = check_file(lab, file, settings, show_verdict);
  show_verdict(report);
  fmt::print("{}", goals_text(report));
  return report;
}

}  // namespace

Status check_command(const Options& options) {
  const Lab lab = choose_lab(options);
  const Workspace workspace(options.workspace);
  if (!options.input.empty() && !fs::exists(options.input)) {
    throw Refusal(Status::bad_usage, "There is no " + options.input + " to use as input.");
  }
  const fs::path file = choose_file(options, lab, workspace);
  const CheckSettings settings{options.device, options.seed.value_or(fresh_seed()), options.thorough,
                               options.input, workspace.cache(), workspace.pictures()};
  if (!options.json) return check_and_print(lab, file, settings).status();
  const Report report = check_file(lab, file, settings);
  print_json(report_json(report));
  return report.status();
}

}  // namespace warpcamp::cli
