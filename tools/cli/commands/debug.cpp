#include <fmt/format.h>
#include <unistd.h>

#include <iostream>

#include "cli/commands/commands.hpp"
#include "cli/commands/terminal_student.hpp"
#include "common/text.hpp"
#include "debug/debugger.hpp"

namespace warpcamp::cli {
namespace {

debug::Recording record(Options options, const DebugOptions& own) {
  const Control control{terminal_control().on_event, {}, options.memory_mb};
  const std::vector<std::string>& named = own.program.files;
  if (!named.empty() && fs::path(named.front()).has_extension()) {
    if (!own.test_case.empty() || !options.file.empty() || options.solution || options.starter)
      throw misuse("A program has no cases or other files to choose from. Name a lab for those.");
    return debug::record_program({named.begin(), named.end()},
                                 {own.program.include_folders, own.program.definitions},
                                 options.passed_on, Workspace(options.workspace).cache(), control);
  }
  if (named.size() > 1) throw misuse("Name one lab, or the .cu and .cpp files of one program.");
  if (!named.empty()) options.lab = named.front();
  TerminalStudent student(options, control);
  const Lab lab = student.chosen_lab();
  return debug::record_lab(student.chosen_runner(lab, options.seed.value_or(fresh_seed())),
                           student.chosen_file(lab), own.test_case);
}

// Source lines and tables keep their layout. Only what is indented prose is wrapped.
void show(const std::string& text) {
  for (const std::string& line : split_lines(printable(text))) {
    const bool is_prose = line.starts_with("  ") && (line.ends_with('.') || line.ends_with('?'));
    fmt::print("{}", is_prose ? wrapped(trimmed(line), 2) : line + '\n');
  }
}

}  // namespace

Status debug_command(const Options& options, const DebugOptions& own) {
  debug::Debugger debugger(record(options, own));
  const debug::Recording& recording = debugger.recording();
  const bool is_typed = isatty(STDIN_FILENO) != 0;
  show(fmt::format("Recorded {} on the simulator: {}.\n{}", recording.title,
                   counted(recording.end(), "step"), cut_text(recording)));
  if (!recording.printed.empty()) show("It printed something, which `info output` shows.");
  show(recording.stops.empty() ? "Nothing was found wrong. `break LINE` and `run` stop a warp; "
                                 "`help` lists the commands."
                               : "`run` goes to the finding; `help` lists the commands.");
  Status status = Status::passed;
  for (std::string line, last;;) {
    if (is_typed) fmt::print("{} ", styled("(warpcamp)", Style::bold));
    std::fflush(stdout);
    if (!std::getline(std::cin, line)) return status;
    const std::string command(trimmed(plain_text(line)));
    if (command == "quit" || command == "q" || command == "exit") return status;
    if (command.starts_with('#')) continue;
    // As in gdb, Enter alone repeats the last command.
    if (!command.empty() || !is_typed) last = command;
    try {
      show(execute(debugger, last));
    } catch (const Refusal& refusal) {
      print_refusal(refusal.what(), options);
      if (!is_typed) status = Status::bad_usage;
    }
  }
}

}  // namespace warpcamp::cli
