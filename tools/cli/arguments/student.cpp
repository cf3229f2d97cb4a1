#include "cli/arguments/command_line.hpp"

namespace warpcamp::cli {

void add_student_commands(CommandLine& line) {
  Options& options = line.options();
  line.set_default(list_command);
  line.add_json(line.add("list", "Show the labs", list_command));

  auto& check = line.add("check", "Build your file, check it, and explain what is wrong", check_command);
  check.add_option("LAB", options.lab);
  auto* file = check.add_option("--file", options.file, "Check this file instead of the workspace's");
  auto* solution = check.add_flag("--solution", options.solution, "Check the lab's solution")->excludes(file);
  check.add_flag("--starter", options.starter, "Check the lab's starter")->excludes(file)->excludes(solution);
  check.add_flag("--thorough", options.thorough, "On a GPU, add the cases past 2^31 elements");
  check.add_option("--input", options.input, "Your own data, for labs that read a file");
  line.add_device(check);
  line.add_seed(check);
  line.add_json(check);

  auto& run = line.add("run", "Build and run any CUDA program; its arguments follow --", run_command);
  run.add_option("FILE", options.file)->required();
  line.add_device(run);
}

}  // namespace warpcamp::cli
