#include "profile/nsight.hpp"

#include "common/process.hpp"
#include "common/text.hpp"
#include "engine/build/installation.hpp"
#include "engine/course/lab.hpp"

namespace warpcamp {
namespace {

constexpr double profiler_slowdown = 10;

// Clocks are left alone: fixing them takes privileges, and slows others on a shared GPU.
std::vector<std::string> nsight_wrapper(const fs::path& ncu, const fs::path& report) {
  std::vector<std::string> command = {ncu, "--config-file", "off", "--clock-control", "none"};
  for (const char* section : {"SpeedOfLight", "LaunchStats", "Occupancy", "SourceCounters"}) {
    append(command, {"--section", section});
  }
  append(command, {"--launch-count", std::to_string(most_profiled_launches), "--export", report});
  append(command, {"--import-source", "yes", "--source-folders", report.parent_path()});
  return command;
}

std::string nsight_page(const fs::path& ncu, const fs::path& report,
                        const std::vector<std::string>& page) {
  Command command{.arguments = {ncu, "--config-file", "off", "--import", report, "--csv",
                                "--print-units", "base"},
                  .environment = {{"LC_ALL", "C"}},
                  .output_limit = std::size_t{64} << 20};
  append(command.arguments, page);
  return run(command).output;
}

}  // namespace

std::string nsight_problem(const std::string& log) {
  if (contains(log, "ERR_NVGPUCTRPERM")) {
    return "The driver lets only administrators read this GPU's counters (ERR_NVGPUCTRPERM). One "
           "of them can open the counters to all. On Linux: put `options nvidia "
           "NVreg_RestrictProfilingToAdminUsers=0` in a .conf file under /etc/modprobe.d, and "
           "reboot. For WSL2: see Developer > Manage GPU Performance Counters in the NVIDIA "
           "Control Panel. A container can instead be started with --cap-add=SYS_ADMIN.";
  }
  constexpr std::string_view label = "==ERROR== ";
  for (const std::string& line : split_lines(log)) {
    // That the code under test failed is no problem of the profiler's.
    if (const auto at = line.find(label);
        at != std::string::npos && !contains(line, "application returned")) {
      return "Nsight Compute could not profile here: " + line.substr(at + label.size());
    }
  }
  return {};
}

NsightProfile run_nsight(const Runner& runner, const Implementation& implementation,
                         const Probe& gpu, const fs::path& report) {
  const auto ncu = find_toolkit_program("ncu");
  if (!ncu)
    return {.problem =
                "Nsight Compute (ncu) is not installed. It is conda-forge's nsight-compute, and "
                "part of the full CUDA Toolkit."};
  runner.prepare(false);
  const Activity activity(runner.control, "Profiling with Nsight Compute");

  // The profiler gives % and commas in paths a meaning, so it is kept away from the user's.
  const TemporaryFolder temporary;
  const fs::path draft = temporary.path() / "report.ncu-rep";
  write_file(temporary.path() / compiled_name(runner.lab, implementation.source),
             read_source(implementation.source));
  Runner profiler = runner;
  profiler.wrapper = nsight_wrapper(*ncu, draft);
  profiler.slowdown = profiler_slowdown;
  const Response response =
      profiler.run({.target = gpu_target(gpu), .task = Task::once}, {implementation});
  if (response.nothing_to_time) return {.problem = "This lab has no workload to profile."};

  NsightProfile profile{.outcome = response.outcomes.front(), .workload = response.workload};
  profile.problem = nsight_problem(profile.outcome.unchecked + '\n' + profile.outcome.printed);
  profile.outcome.printed.clear();
  if (!profile.problem.empty() || !profile.outcome.passed()) return profile;

  profile.kernels = read_kernels(nsight_page(*ncu, draft, {"--page", "raw"}));
  if (profile.kernels.empty()) return {.problem = "Nsight Compute saw no kernel run."};
  const std::string launch = std::to_string(profile.kernels.front().longest_launch);
  // Compilers of directives give no line information, and the view by lines is then empty.
  const char* view = runner.lab.offloads() ? "sass" : "cuda,sass";
  const std::string page = nsight_page(
      *ncu, draft,
      {"--page", "source", "--print-source", view, "--launch-skip", launch, "--launch-count", "1"});
  const std::vector<LabPart> parts = runner.parts(gpu_target(gpu));
  profile.lines = read_lines(page, implementation.source, [&](const fs::path& named) {
    return real_file(named, implementation.source, runner.lab, parts);
  });
  fs::create_directories(report.parent_path());
  fs::copy_file(draft, report, fs::copy_options::overwrite_existing);
  return profile;
}

}  // namespace warpcamp
