#include "cli/arguments/command_line.hpp"

namespace warpcamp::cli {

void add_contributor_commands(CommandLine& line) {
  Options& options = line.options();
  line.add("new", "Start a lab from the template", new_command)
      .add_option("NAME", options.lab, "TRACK/NAME")
      ->required();

  auto& verify = line.add("verify", "Prove that a lab, or every lab, is whole", verify_command);
  verify.add_option("LAB", options.lab);
  verify.add_flag("--sanitize", options.sanitize, "Also run the ladder under compute-sanitizer");
  line.add_device(verify);
  line.add_seed(verify);

  auto& mutate =
      line.add("mutate", "Try a lab's cases and advice on slips in its solution", mutate_command);
  mutate.add_option("LAB", options.lab);
  mutate.add_option("--count", options.count, "Mutants for each lab")
      ->capture_default_str()
      ->check(CLI::Range(1, 10000));
  line.add_seed(mutate);

  line.add("test", "Run the test suite; CTest's flags follow --", test_command)
      .add_flag("--all", options.all, "Include every lab, and the slow tests");
}

}  // namespace warpcamp::cli
