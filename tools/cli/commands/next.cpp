// `warpcamp` with no command.
#include <fmt/format.h>

#include "cli/commands/commands.hpp"
#include "cli/commands/terminal_student.hpp"
#include "cli/terminal/terminal.hpp"

namespace warpcamp::cli {

Status next_command(const Options& options) {
  TerminalStudent student(options);
  const bool is_new = student.record().current.empty();
  Lab lab = student.current();
  std::optional<Lab> offered;
  if (student.record().of(lab.id).passed) {
    // A student who has begun a ladder is taken on up it. Any other is only offered it.
    offered = student.next_step(lab);
    auto next = student.next_after(lab);
    if (offered && lab.step) next = std::exchange(offered, {});
    if (!next) {
      fmt::print("{}\nYou have passed every lab. For a step that is still open, try {}.\n",
                 course_text(student),
                 student.command("lesson " + (offered ? offered->id : "LAB:STEP")));
      return Status::passed;
    }
    lab = *next;
  }
  student.open(lab);
  student.work_on(lab);

  if (is_new) {
    fmt::print(
        "{}\n",
        wrapped("Welcome to Warpcamp. In each lab you read a short lesson and finish a CUDA file, "
                "and Warpcamp says what is wrong with it, on a GPU or on its simulator.",
                0));
  }
  const bool has_begun = student.record().of(lab.id).attempts > 0;
  fmt::print("{}\n{} {}: {}\n\n", track_text(student, lab.track),
             has_begun ? "You are on" : "Next is", styled(lab.id, Style::bold), lab.title);
  const auto step = [](std::string_view what, const std::string& how) {
    fmt::print("  {:<21}{}\n", what, how);
  };
  step("Read the lesson", student.command("lesson " + lab.id));
  step("Edit", styled(printable(display_path(student.workspace().file_for(lab))), Style::bold));
  step("Check on every save", student.command("watch"));
  step("Or check once", student.command("check " + lab.id));
  if (offered) step("Or tune the last lab", student.command("lesson " + offered->id));
  if (const auto next = student.next_after(lab); next && lab.step)
    step("Or leave the ladder", student.command("lesson " + next->id));
  step("See all the labs", student.command("list"));
  return Status::passed;
}

}  // namespace warpcamp::cli
