#include <fmt/format.h>

#include "cli/commands/commands.hpp"
#include "cli/commands/terminal_student.hpp"

namespace warpcamp::cli {

Status reset_command(const Options& options) {
  TerminalStudent student(options);
  const Lab lab = student.chosen_lab();
  const Start start = options.blank     ? Start{blank_text(lab), "the signature alone"}
                      : options.starter ? student.courses_start(lab)
                                        : student.start_of(lab);
  const std::string file = printable(display_path(student.workspace().file_for(lab)));
  const std::string origin =
      printable((lab.step && !options.blank ? "a copy of " : "") + start.origin);
  if (const auto backup = student.reset(lab, start)) {
    fmt::print("{} is {}{}.\nYour version is kept as {}\n", file, origin,
               options.blank ? "" : " again", printable(display_path(*backup)));
  } else {
    fmt::print("{} is {}, and there was no work to back up.\n", file, origin);
  }
  return Status::passed;
}

}  // namespace warpcamp::cli
