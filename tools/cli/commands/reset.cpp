#include <fmt/format.h>

#include "cli/commands/commands.hpp"
#include "cli/terminal.hpp"
#include "cli/workspace.hpp"

namespace warpcamp::cli {

Status reset_command(const Options& options) {
  const Lab lab = find_lab(options.lab);
  const Workspace workspace(options.workspace);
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
