#include <fmt/format.h>

#include "cli/commands/commands.hpp"
#include "student/notebook.hpp"

namespace warpcamp::cli {

Status notebooks_command(const Course& course, const NotebookOptions& own) {
  if (fs::exists(own.folder) && !fs::is_directory(own.folder)) {
    throw misuse(own.folder + " is a file. Name a folder for the notebooks.");
  }
  for (const Lab& lab : course.chosen(own.labs)) {
    // Numbered, so that a file browser shows them in the course's order.
    const fs::path path =
        fs::path(own.folder) / lab.track / fmt::format("{:02}-{}.ipynb", lab.number, lab.id);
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

}  // namespace warpcamp::cli
