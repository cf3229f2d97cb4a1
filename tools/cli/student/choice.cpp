#include "cli/student/choice.hpp"

#include <fmt/format.h>

#include "cli/terminal.hpp"

namespace warpcamp::cli {

Lab chosen_lab(const Options& options, Student& student) {
  if (!options.lab.empty()) return find_lab(options.lab);
  if (!options.file.empty()) return find_lab(fs::path(options.file).stem());
  return student.current();
}

fs::path chosen_file(const Options& options, const Lab& lab, const Workspace& workspace) {
  if (!options.file.empty()) return options.file;
  if (options.solution) return solution_of(lab);
  if (options.starter) return lab.starter().source;
  if (workspace.open(lab)) {
    fmt::print(stderr, "Created {} from the starter. That is the file to edit.\n",
               printable(display_path(workspace.file_for(lab))));
  }
  return workspace.file_for(lab);
}

fs::path solution_of(const Lab& lab) {
  if (fs::exists(lab.solution().source)) return lab.solution().source;
  throw Refusal(Status::bad_usage,
                fmt::format("This copy of the course comes without solutions. `warpcamp hint {}` "
                            "goes from a nudge to nearly the answer.",
                            lab.id));
}

}  // namespace warpcamp::cli
