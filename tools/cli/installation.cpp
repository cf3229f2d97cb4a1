#include "cli/installation.hpp"

#include <fmt/format.h>

#include "cli/build_config.hpp"
#include "cli/status.hpp"
#include "cli/terminal.hpp"
#include "common/machine.hpp"
#include "common/process.hpp"
#include "common/text.hpp"

namespace warpcamp::cli {

fs::path course_folder() { return build_config::source_folder; }

fs::path program_path(const std::string& name) {
  return fs::path(build_config::build_folder) / "libexec" / name;
}

bool has_simulator() { return build_config::has_simulator; }

void ensure_built(const std::vector<std::string>& targets) {
  const fs::path folder = build_config::build_folder;
  const Descriptor lock = lock_file(folder / "build.lock");
  const auto build = [&] {
    std::optional<Progress> progress;
    Command command{.arguments = {build_config::cmake, "--build", folder, "--parallel",
                                  std::to_string(parallel_jobs()), "--target"}};
    command.arguments.insert(command.arguments.end(), targets.begin(), targets.end());
    command.on_output = [&](std::string_view text) {
      // Ninja starts its lines with [3/40], and Make with [ 7%].
      if (!text.starts_with('[') || !contains(text, "] Building")) return;
      if (!progress) progress.emplace("Building what this command needs");
      progress->update(text.substr(0, text.find(']') + 1));
    };
    return run(command);
  };
  Exit exit = build();
  // Make does not know a new lab's targets until CMake has run again.
  if (!exit.succeeded() && contains(exit.output, "No rule to make target")) {
    run({.arguments = {build_config::cmake, folder}});
    exit = build();
  }
  if (!exit.succeeded()) throw Refusal(Status::unchecked, "The build failed.\n" + exit.output);
}

Probe probe_gpu() {
  constexpr int oldest_capability = 75;
  constexpr double patience_seconds = 120;
  ensure_built({"warpcamp_probe"});
  const MemoryFile reply;
  const Command command{.arguments = {program_path("warpcamp-probe")}, .descriptors = {reply.descriptor()}};
  if (const Exit exit = run(command, patience_seconds); !exit.succeeded()) {
    return {.problem = fmt::format("The driver does not answer. {}", trimmed(exit.output))};
  }
  auto probe = decode<Probe>(reply.text());
  if (probe.problem.empty() && probe.device.compute_capability < oldest_capability) {
    probe.problem = fmt::format("The {} is older than compute capability 7.5, which the labs need.",
                                probe.device.name);
  }
  return probe;
}

std::optional<fs::path> find_toolkit_program(const std::string& name) {
  const fs::path beside_nvcc = fs::path(build_config::nvcc).replace_filename(name);
  if (fs::exists(beside_nvcc)) return beside_nvcc;
  if (run({.arguments = {name, "--version"}}).succeeded()) return name;
  return {};
}

}  // namespace warpcamp::cli
