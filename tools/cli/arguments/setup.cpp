#include "cli/commands/commands.hpp"

#include <memory>

#include "cli/arguments/command_line.hpp"

namespace warpcamp::cli {

void add_setup_commands(CommandLine& line) {
  const auto asked = std::make_shared<DoctorOptions>();
  auto& doctor =
      line.add("doctor", "Say what this machine lacks, and which labs run on it",
               [asked](const Options& options) { return doctor_command(options, *asked); });
  line.add_device(doctor);
  line.add_json(doctor);
  auto* from =
      doctor.add_option("--from", asked->report, "Diagnose another machine's doctor --json")
          ->type_name("FILE");
  doctor.add_flag("--table", asked->table, "Only print what each lab needs, in Markdown")
      ->excludes(from)
      ->excludes("--json");

  const auto wanted = std::make_shared<NotebookOptions>();
  auto& notebooks = line.add(
      "notebooks", "Write the lessons as Jupyter notebooks",
      [wanted](const Options& options) { return notebooks_command(course_of(options), *wanted); });
  notebooks.add_option("DIR", wanted->folder)->required();
  notebooks.add_option("LAB", wanted->labs, "Only these labs");
  notebooks
      .add_option("--repository", wanted->repository, "Have them clone the course, as on Colab")
      ->type_name("URL");
}

}  // namespace warpcamp::cli
