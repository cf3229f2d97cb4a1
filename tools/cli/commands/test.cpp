#include "cli/commands/commands.hpp"
#include "cli/terminal/terminal.hpp"
#include "common/machine.hpp"
#include "common/process.hpp"
#include "common/text.hpp"
#include "engine/build/build_config.hpp"
#include "engine/build/installation.hpp"

namespace warpcamp::cli {

Status test_command(const Options& options) {
  require_checkout("test");
  if (!fs::exists(course_folder() / "tests")) {
    throw inability("This copy of the course has no tests. Try `warpcamp doctor`.");
  }
  ensure_built({options.all ? "all" : "warpcamp_quick_tests"}, terminal_control());
  Command command{.arguments = {build_config::ctest, "--test-dir", build_config::build_folder,
                                "--output-on-failure", "--no-tests=error", "--parallel",
                                std::to_string(parallel_jobs())},
                  .captured = false};
  // A slow test program that has not been built stands in CTest's list under that name, unlabelled.
  if (!options.all)
    append(command.arguments, {"--label-exclude", "slow", "--exclude-regex", "_NOT_BUILT"});
  append(command.arguments, options.passed_on);
  return run(command).succeeded() ? Status::passed : Status::failed;
}

}  // namespace warpcamp::cli
