#include <fmt/format.h>

#include <iostream>

#include "cli/commands/commands.hpp"
#include "cli/commands/terminal_student.hpp"
#include "student/notebook.hpp"

namespace warpcamp::cli {

namespace {

// Numbered, so that a file browser shows them in the course's order.
std::string notebook_name(const Lab& lab) {
  if (!lab.step) return fmt::format("{:02}-{}.ipynb", lab.number, lab.id);
  const auto below = std::ranges::find(lab.steps, lab.step->name, &Step::name) - lab.steps.begin();
  return fmt::format("{:02}-{}.step-{:02}-{}.ipynb", lab.number, lab.base(), below + 1,
                     lab.step->name);
}

}  // namespace

Status notebooks_command(const Course& course, const NotebookOptions& own) {
  if (fs::exists(own.folder) && !fs::is_directory(own.folder)) {
    throw misuse(own.folder + " is a file. Name a folder for the notebooks.");
  }
  for (const Lab& lab : with_steps(course.chosen(own.labs))) {
    const fs::path path = fs::path(own.folder) / lab.track / notebook_name(lab);
    const std::string text = notebook_text(lab, own.repository);
    if (!fs::exists(fs::symlink_status(path))) {
      write_file(path, text);
    } else if (fs::file_size(path) != text.size() || read_file(path) != text) {
      fmt::print("Kept  {}, which may hold someone's work. Move it away for a new one.\n",
                 display_path(path));
      continue;
    }
    fmt::print("Wrote {}\n", display_path(path));
  }
  return Status::passed;
}

Status load_cell_command(const Options& options) {
  TerminalStudent student(options);
  fmt::print("{}", read_source(student.chosen_file(student.chosen_lab())));
  return Status::passed;
}

Status save_cell_command(const Options& options) {
  TerminalStudent student(options);
  const Lab lab = student.chosen_lab();
  const std::string code(std::istreambuf_iterator<char>(std::cin), {});
  const auto backup = student.workspace().save_cell(lab, code);
  student.open(lab);
  fmt::print("Saved {}.\n", printable(display_path(student.workspace().file_for(lab))));
  if (backup)
    fmt::print("It held other work, which is kept as {}\n", printable(display_path(*backup)));
  return Status::passed;
}

}  // namespace warpcamp::cli
