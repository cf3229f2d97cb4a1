#pragma once

#include <CLI/CLI.hpp>
#include <functional>

#include "cli/commands/commands.hpp"

namespace warpcamp::cli {

/// Parses the arguments, runs the command that they name, and turns its refusals into messages.
class CommandLine {
 public:
  using Handler = std::function<Status(const Options&)>;

  CommandLine();

  Options& options() { return options_; }

  CLI::App& add(const char* name, const char* description, Handler handler);

  /// What runs when no command is named.
  void set_default(Handler handler) { handler_ = std::move(handler); }

  // The flags that several commands share.
  void add_json(CLI::App& command);
  void add_seed(CLI::App& command);
  void add_device(CLI::App& command);
  void add_memory(CLI::App& command);

  int run(int argc, char** argv);

 private:
  CLI::App app_{"Warpcamp: a CUDA bootcamp that checks your work.", "warpcamp"};
  Options options_;
  Handler handler_;
};

void add_student_commands(CommandLine& line);
void add_setup_commands(CommandLine& line);
void add_instructor_commands(CommandLine& line);
void add_grade_commands(CommandLine& line);
void add_contributor_commands(CommandLine& line);

}  // namespace warpcamp::cli
