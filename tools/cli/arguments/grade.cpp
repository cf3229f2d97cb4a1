#include "instructor/grading/grade.hpp"

#include <fmt/format.h>

#include <memory>

#include "cli/arguments/command_line.hpp"
#include "cli/terminal/terminal.hpp"
#include "instructor/grading/batch.hpp"
#include "student/workspace.hpp"

namespace warpcamp::cli {
namespace {

// Grading starts these itself. An empty group keeps them out of the help.
void add_hidden_grade_commands(CommandLine& line) {
  const auto warrant = std::make_shared<std::string>();
  const auto confine = [warrant](const Options& options) -> Status {
    run_warden(*warrant, options.passed_on, [](std::string_view text) {
      std::fwrite(text.data(), 1, text.size(), stdout);
      std::fflush(stdout);
    });
  };
  line.add(warden_command, "", confine).group("")->add_option("WARRANT", *warrant)->required();

  struct ArrayTask {
    std::string batch;
    std::size_t count = 1;
    std::size_t index = 0;
  };
  const auto task = std::make_shared<ArrayTask>();
  auto& command = line.add(slurm_task_command, "", [task](const Options&) {
    run_batch(load_batch(task->batch), terminal_control(), task->index, task->count);
    return Status::passed;
  });
  command.group("")->add_option("BATCH", task->batch)->required();
  command.add_option("TASKS", task->count)->required()->check(CLI::PositiveNumber);
  command.add_option("TASK", task->index)->required();
}

Status grade_command(const Options& options, GradeOptions own) {
  own.workspace = Workspace(options.workspace).folder();
  std::tie(own.device, own.seed, own.sbatch_flags) =
      std::tie(options.device, options.seed, options.passed_on);
  const auto [status, summary, scores] = grade_class(course_of(options), own, terminal_control());
  fmt::print(
      "{}\nThe scores are in {}. To change them, edit rubric.json or overrides.csv beside it.\n",
      printable(summary), display_path(scores));
  return status;
}

}  // namespace

void add_grade_commands(CommandLine& line) {
  const auto own = std::make_shared<GradeOptions>();
  auto& grade = line.add("grade", "Grade a class's files; sbatch's flags follow --",
                         [own](const Options& given) { return grade_command(given, *own); });
  grade.add_option("LAB", own->labs, "One, or several as one assignment")->required();
  grade
      .add_option("--submissions", own->submissions,
                  "A zip or folder from Canvas or Moodle, or one folder a student")
      ->required()
      ->type_name("PATH");
  grade.add_option("--out", own->out, "Where grades and feedback go; the same one resumes")
      ->required()
      ->type_name("DIR");
  grade.add_option("--rubric", own->rubric, "The points, weights and late penalties")
      ->type_name("FILE");
  auto* gradebook =
      grade.add_option("--gradebook", own->gradebook, "Your own export, to fill in a copy of")
          ->type_name("CSV");
  grade.add_option("--column", own->column, "The title or number of its column to fill in")
      ->needs(gradebook);
  grade.add_flag("--overwrite", own->overwrite, "Replace scores that somebody else entered there");
  grade.add_option("--overrides", own->overrides, "Extensions, excuses and points by hand")
      ->type_name("CSV");
  line.add_device(grade);
  line.add_seed(grade);
  grade
      .add_option("--jobs", own->jobs,
                  "How many submissions at once; by default, what cores and memory allow")
      ->check(CLI::Range(1, 256));
  grade.add_option("--memory", own->limits.memory_mb, "MB of host memory for each submission")
      ->check(CLI::Range(64, 1 << 20))
      ->capture_default_str();
  grade.add_option("--patience", own->limits.patience, "Multiplies the time limits")
      ->check(CLI::Range(0.01, 100.0))
      ->capture_default_str();
  grade.add_flag("--no-sandbox", own->no_sandbox,
                 "Run the files with all your rights, without bubblewrap");
  auto* slurm = grade.add_flag("--slurm", own->slurm,
                               "Grade as a job array, wait for it, and merge the results");
  grade.add_option("--tasks", own->tasks, "How many tasks the array has")
      ->check(CLI::Range(std::size_t{1}, most_slurm_tasks))
      ->needs(slurm);
  add_hidden_grade_commands(line);
}

}  // namespace warpcamp::cli
