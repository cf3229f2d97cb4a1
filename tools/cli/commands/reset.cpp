#include <fmt/format.h>

#include "cli/commands/commands.hpp"
#include "cli/commands/terminal_student.hpp"

namespace warpcamp::cli {

Status reset_command(const Options& options) {
  TerminalStudent student(options);
  const Lab lab = student.chosen_lab();
  const Workspace& workspace = student.workspace();
  student.open(lab);
  const std::string file = printable(display_path(workspace.file_for(lab)));
  if (const auto backup = workspace.reset(lab)) {
    fmt::print("{} is the starter again.\nYour version is kept as {}\n", file,
               printable(display_path(*backup)));
  } else {
    fmt::print("{} is the starter, and there was no work to back up.\n", file);
  }
  return Status::passed;
}

}  // namespace warpcamp::cli
