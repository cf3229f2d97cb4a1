#include "engine/build/installation.hpp"

#include <unistd.h>
#include "common/machine.hpp"
#include "common/process.hpp"
#include "common/status.hpp"
#include "common/text.hpp"
#include "engine/build/build_config.hpp"

namespace warpcamp {
namespace {

// The folder above bin/, if this program has been installed.
const std::optional<fs::path>& installed_prefix() {
  static const auto prefix = []() -> std::optional<fs::path> {
    std::error_code unknown;
    fs::path above = fs::read_symlink("/proc/self/exe", unknown).parent_path().parent_path();
    if (unknown || !fs::is_directory(above / "libexec/warpcamp", unknown)) return {};
    return above;
  }();
  return prefix;
}

}  // namespace

bool is_installed() { return installed_prefix().has_value(); }

void require_checkout(const std::string& command) {
  if (!is_installed()) return;
  throw inability(
      "`warpcamp {0}` needs a checkout, and this is an installed copy. Clone "
      "the repository, and run `./warpcamp {0}` there.",
      command);
}

fs::path course_folder() {
  return is_installed() ? *installed_prefix() / "share/warpcamp" : build_config::source_folder;
}

fs::path include_folder() { return course_folder() / "include"; }

fs::path program_folder() {
  return is_installed() ? *installed_prefix() / "libexec/warpcamp"
                        : fs::path(build_config::build_folder) / "libexec";
}

std::vector<fs::path> library_folders() {
  if (is_installed()) return {program_folder() / "lib"};
  std::vector<fs::path> folders{build_config::cuda_libraries};
  for (const fs::path prefix : split(build_config::library_prefixes, ';'))
    folders.push_back(prefix / "lib");
  return folders;
}

fs::path command_line_program() {
  return installed_prefix().value_or(build_config::build_folder) / "bin/warpcamp";
}

fs::path default_workspace() {
  // In somebody else's checkout, it is where an installed copy has it.
  fs::path work = course_folder() / "work";
  const fs::path& decisive = fs::exists(work) ? work : course_folder();
  if (!is_installed() && access(decisive.c_str(), W_OK) == 0) return work;
  if (variable("HOME").empty())
    throw misuse("HOME is not set. Say where your files go: --workspace DIR.");
  return fs::path(variable("HOME")) / "warpcamp";
}

const Toolchain& toolchain() {
  static const Toolchain built_with{build_config::nvcc, build_config::host_compiler,
                                    build_config::nm, build_config::cuda_libraries,
                                    build_config::cuda_version};
  if (!is_installed()) return built_with;
  static const Toolchain found = find_toolchain(built_with, *installed_prefix());
  return found;
}

fs::path program_path(const std::string& name) { return program_folder() / name; }

bool has_simulator() { return build_config::has_simulator; }

void ensure_built(const std::vector<std::string>& targets, const Control& control) {
  if (is_installed()) return;
  const fs::path folder = build_config::build_folder;
  const Descriptor lock = lock_file(folder / "build.lock");
  const auto build = [&] {
    std::optional<Activity> activity;
    Command command{.arguments = {build_config::cmake, "--build", folder, "--parallel",
                                  std::to_string(parallel_jobs()), "--target"}};
    append(command.arguments, targets);
    command.on_output = [&](std::string_view text) {
      // Ninja starts its lines with [3/40], and Make with [ 7%].
      if (!text.starts_with('[') || !contains(text, "] Building")) return;
      if (!activity) activity.emplace(control, "Building what this command needs");
      activity->advance(std::string(text.substr(0, text.find(']') + 1)));
    };
    return run(command);
  };
  Exit exit = build();
  // Make does not know a new lab's targets until CMake has run again.
  if (!exit.succeeded() && contains(exit.output, "No rule to make target")) {
    run({.arguments = {build_config::cmake, folder}});
    exit = build();
  }
  if (!exit.succeeded()) throw inability("The build failed.\n" + exit.output);
}

std::optional<fs::path> find_toolkit_program(const std::string& name) {
  return find_program(name, {toolchain().nvcc.parent_path()});
}

}  // namespace warpcamp
