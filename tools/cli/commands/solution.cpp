#include <fmt/format.h>
#include <unistd.h>

#include <iostream>

#include "cli/commands/commands.hpp"
#include "cli/commands/terminal_student.hpp"
#include "cli/terminal/difference.hpp"
#include "cli/terminal/terminal.hpp"
#include "common/text.hpp"
#include "engine/course/lab.hpp"

namespace warpcamp::cli {
namespace {

bool wants_answer_early(const Lab& lab) {
  const std::string warning =
      fmt::format("You have not passed {} yet, and a hint may be all that you need.", lab.id);
  if (isatty(STDIN_FILENO) == 0) {
    throw misuse(warning + " To see the answer anyway, add --yes.");
  }
  fmt::print(stderr, "{}\nShow the answer anyway? [y/N] ", warning);
  std::string answer;
  std::getline(std::cin, answer);
  return trimmed(answer).starts_with('y') || trimmed(answer).starts_with('Y');
}

}  // namespace

Status solution_command(const Options& options) {
  TerminalStudent student(options);
  const Lab lab = student.chosen_lab();
  const fs::path solution = solution_of(lab);
  const fs::path own = student.workspace().file_for(lab);
  const std::string own_text =
      fs::exists(own) ? read_source(own) : plain_text(student.start_of(lab).code);
  if (!student.record().of(lab.id).passed && !options.yes && !wants_answer_early(lab)) {
    fmt::print("Not shown. Try {}.\n", student.command("hint " + lab.id));
    return Status::passed;
  }
  student.update([&](StudentRecord& latest) { latest.labs[lab.id].saw_solution = true; });

  fmt::print("{}", comparison_text(
                       {fs::exists(own) ? "yours: " + display_path(own) : "the starter", own_text},
                       {"solution: " + display_path(solution), whole_source(lab, solution)},
                       terminal_width()));
  if (const auto step = student.next_step(lab)) {
    fmt::print("\nTo make it faster, one idea at a time, go on to {}.\n",
               student.command("lesson " + step->id));
  } else if (lab.is_base() && lab.steps.empty() && !lab.rungs().empty()) {
    fmt::print("\nFaster versions, one idea at a time, are in {}\n",
               printable(display_path(lab.ladder_folder())));
  }
  return Status::passed;
}

}  // namespace warpcamp::cli
