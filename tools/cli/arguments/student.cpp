#include "cli/arguments/command_line.hpp"
#include "cli/terminal/terminal.hpp"

namespace warpcamp::cli {

void add_student_commands(CommandLine& line) {
  Options& options = line.options();
  line.set_default(next_command);
  line.add_json(line.add("list", "Show the labs and your progress", list_command));

  const auto add_for_lab = [&](const char* name, const char* description,
                               CommandLine::Handler handler) -> CLI::App& {
    CLI::App& command = line.add(name, description, std::move(handler));
    command.add_option("LAB", options.lab,
                       "A lab or LAB:STEP; the one that you are working on, if left out");
    return command;
  };
  add_for_lab("lesson", "Read a lab's lesson", lesson_command);
  auto& watch = add_for_lab("watch", "Check your file each time you save it", watch_command);
  line.add_device(watch);
  line.add_memory(watch);

  auto& check = add_for_lab("check", "Build your file, check it, and explain what is wrong",
                            [](const Options& given) { return check_command(given, {}); });
  auto* file =
      check.add_option("--file", options.file, "Check this file instead of the workspace's");
  auto* solution =
      check.add_flag("--solution", options.solution, "Check the lab's solution")->excludes(file);
  check.add_flag("--starter", options.starter, "Check the lab's starter")
      ->excludes(file)
      ->excludes(solution);
  check.add_flag("--thorough", options.thorough, "On a GPU, add the cases past 2^31 elements");
  check.add_option("--input", options.input, "Your own data, for labs that read a file");
  check.add_option("--set", options.settings, "A setting for that input, such as a prompt")
      ->type_name("KEY=VALUE")
      ->allow_extra_args(false);
  line.add_device(check);
  line.add_seed(check);
  line.add_memory(check);
  line.add_json(check);

  add_for_lab("hint", "Get one more hint", hint_command);
  add_for_lab("solution", "See the answer beside your file", solution_command)
      .add_flag("-y,--yes", options.yes, "Do not ask, even if you have not passed the lab");
  auto& reset =
      line.add("reset", "Start a lab again, keeping a dated backup of your file", reset_command);
  reset.add_option("LAB", options.lab)->required();
  auto* blank = reset.add_flag("--blank", options.blank, "Start from the signature alone");
  reset.add_flag("--starter", options.starter, "Start a step from the course's file, not your own")
      ->excludes(blank);

  // Only a notebook calls these, so they are in no group of the help.
  add_for_lab("load-cell", "Print your file", load_cell_command).group("");
  add_for_lab("save-cell", "Make standard input your file", save_cell_command).group("");

  const auto add_choice_of_file = [&](CLI::App& command, const std::string& verb) {
    auto* given =
        command.add_option("--file", options.file, verb + " this file instead of the workspace's");
    command.add_flag("--solution", options.solution, verb + " the lab's solution")->excludes(given);
  };
  auto& profile = add_for_lab("profile", "Say what limits your kernel, and which line to look at",
                              profile_command);
  add_choice_of_file(profile, "Profile");
  line.add_device(profile);

  auto& estimate = add_for_lab("estimate", "Say how long your file would take on a GPU, and why",
                               estimate_command);
  add_choice_of_file(estimate, "Estimate");
  estimate.add_option("--model", options.model, "h200, h100, or a file that `calibrate` wrote")
      ->type_name("NAME");
  line.add_memory(estimate);
  line.add_json(estimate);

  const auto own = std::make_shared<RunOptions>();
  auto& run = line.add("run", "Build and run any CUDA program; its arguments follow --",
                       [own](const Options& given) { return run_command(given, *own); });
  run.add_option("FILE", own->files, "Its .cu and .cpp files")->required();
  const auto add_compiler_flags = [](CLI::App& command, RunOptions& program) {
    command.add_option("-I", program.include_folders, "Look for headers in this folder too")
        ->allow_extra_args(false)
        ->check(CLI::ExistingDirectory);
    command.add_option("-D", program.definitions, "Define NAME, or NAME=VALUE")
        ->allow_extra_args(false);
  };
  add_compiler_flags(run, *own);
  run.add_flag("--fast", own->is_fast, "Simulate optimised code, and check only bounds");
  run.add_flag("--strict", own->is_strict, "Stop at the simulator's first warning");
  line.add_device(run);
  line.add_memory(run);

  const auto followed = std::make_shared<DebugOptions>();
  auto& debug =
      line.add("debug", "Step through what the threads did, forwards and backwards",
               [followed](const Options& given) { return debug_command(given, *followed); });
  debug.add_option("LAB", followed->program.files, "A lab or LAB:STEP, or the files of a program");
  add_choice_of_file(debug, "Debug");
  debug.add_flag("--starter", options.starter, "Debug the lab's starter")
      ->excludes("--file")
      ->excludes("--solution");
  debug.add_option("--case", followed->test_case,
                   "As a check names it; by default the smallest that fails");
  add_compiler_flags(debug, followed->program);
  line.add_seed(debug);
  line.add_memory(debug);

  const auto served = std::make_shared<ServeOptions>();
  auto& serve = line.add("serve", "Work in a browser: lessons, an editor, the debugger and speed",
                         [served](const Options& given) { return serve_command(given, *served); });
  serve
      .add_option("--port", served->port, "8420 by default, or another if that is taken; 0 for any")
      ->check(CLI::Range(0, 65535).description(""));
  // Only containers/start passes this, so it is not in the help.
  serve.add_flag("--in-container", served->is_in_container)->group("");
  line.add_device(serve);
  line.add_memory(serve);
}

}  // namespace warpcamp::cli
