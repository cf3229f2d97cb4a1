#include <fmt/format.h>

#include "cli/commands/commands.hpp"
#include "cli/commands/terminal_student.hpp"
#include "cli/terminal/terminal.hpp"

namespace warpcamp::cli {

Status lesson_command(const Options& options) {
  TerminalStudent student(options);
  const Lab lab = student.chosen_lab();
  // Looking something up in an earlier lesson is not going back to that lab.
  if (!student.record().of(lab.id).passed) student.work_on(lab);
  fmt::print("{}\n", lesson_text(student, lab));
  if (const auto origin = student.open(lab); origin && lab.step)
    fmt::print("This step starts from a copy of {}.\n", printable(*origin));
  fmt::print("Your file is {}. If you get stuck, try {}.\n",
             styled(printable(display_path(student.workspace().file_for(lab))), Style::bold),
             student.command("hint " + lab.id));
  return Status::passed;
}

Status hint_command(const Options& options) {
  TerminalStudent student(options);
  fmt::print("{}", take_hint(student, student.chosen_lab()));
  return Status::passed;
}

}  // namespace warpcamp::cli
