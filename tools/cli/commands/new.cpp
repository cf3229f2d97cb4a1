#include <fmt/format.h>

#include "cli/commands/commands.hpp"
#include "common/text.hpp"
#include "engine/build/installation.hpp"
#include "engine/course/course.hpp"

namespace warpcamp::cli {

Status new_command(const Options& options) {
  if (options.course.empty() && is_installed()) {
    throw inability(
        "`warpcamp new` needs a checkout, or a folder for your own labs: --course DIR.");
  }
  const fs::path folder = options.course.empty() ? course_folder() : fs::absolute(options.course);
  const Lab lab =
      create_lab(options.lab, fs::exists(folder / "labs") ? course_of(options) : Course(), folder);
  fmt::print("Created\n  {}/\n  {}/\n  {}/\n", display_path(lab.ladder_folder()),
             display_path(lab.tests_folder()), display_path(lab.folder));
  fmt::print("It is whole as it stands: try `warpcamp verify {}{}`. {} says what to change.\n",
             lab.id, options.course.empty() ? "" : " --course " + shell_word(options.course),
             display_path(course_folder() / "CONTRIBUTING.md"));
  return Status::passed;
}

}  // namespace warpcamp::cli
