#include <fmt/format.h>

#include "cli/commands/commands.hpp"
#include "cli/student/choice.hpp"
#include "cli/student/views.hpp"
#include "cli/terminal.hpp"

namespace warpcamp::cli {

Status lesson_command(const Options& options) {
  Student student(options.workspace);
  const Lab lab = chosen_lab(options, student);
  // Looking something up in an earlier lesson is not going back to that lab.
  if (!student.record().of(lab.id).passed) student.work_on(lab);
  fmt::print("{}\n", lesson_text(student, lab));
  student.workspace().open(lab);
  fmt::print("Your file is {}. If you get stuck, try {}.\n",
             styled(printable(display_path(student.workspace().file_for(lab))), Style::bold),
             student.command("hint " + lab.id));
  return Status::passed;
}

Status hint_command(const Options& options) {
  Student student(options.workspace);
  fmt::print("{}", take_hint(student, chosen_lab(options, student)));
  return Status::passed;
}

}  // namespace warpcamp::cli
