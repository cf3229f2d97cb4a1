#include "instructor/grading/batch.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "common/process.hpp"
#include "common/text.hpp"
#include "engine/build/installation.hpp"
#include "engine/text/digest.hpp"
#include "instructor/grading/names.hpp"

namespace warpcamp {
namespace {

// The command comes as arguments, so no path or name is ever read as shell code.
constexpr const char* task_script = "#!/bin/sh\nexec \"$@\" \"$SLURM_ARRAY_TASK_ID\"\n";

// --parsable prints "id" or "id;cluster", perhaps among warnings.
std::string job_id_in(std::string_view output) {
  for (const std::string& line : split_lines(output)) {
    if (std::string id = line.substr(0, line.find(';')); is_number(id)) return id;
  }
  return {};
}

}  // namespace

bool asks_for_gpus(const std::vector<std::string>& sbatch_flags) {
  return std::ranges::any_of(sbatch_flags, [](const std::string& flag) {
    return flag.starts_with("--gpus") || flag.starts_with("-G") || flag.starts_with("gpu:") ||
           (flag.starts_with("--gres") && contains(flag, "gpu"));
  });
}

void run_on_slurm(const Batch& batch, std::size_t tasks,
                  const std::vector<std::string>& sbatch_flags, const Control& control) {
  constexpr std::size_t students_per_task = 25;
  const auto sbatch = find_program("sbatch");
  if (!sbatch) throw inability("--slurm needs sbatch, which is not on the PATH.");
  const std::size_t count = batch.keys.size();
  if (tasks == 0) tasks = (count + students_per_task - 1) / students_per_task;
  tasks = std::min({tasks, count, most_slurm_tasks});

  // Named after its content, as the tasks of an interrupted run may still be waiting to read
  // theirs.
  const fs::path folder = fs::path(batch.state) / "slurm";
  const fs::path batch_file = folder / (digest_of(batch_text(batch)) + ".json");
  write_file(batch_file, batch_text(batch));
  write_file(folder / "task.sh", task_script);

  Command command{
      .arguments = {fs::absolute(*sbatch), "--job-name=grade-" + batch.lab, "--output=%A_%a.log"},
      .folder = folder,
      .stop = control.stop};
  auto& arguments = command.arguments;
  if (batch.on_gpu && !asks_for_gpus(sbatch_flags)) {
    arguments.push_back(fmt::format("--gres=gpu:{}", batch.find_lab().devices));
  }
  append(arguments, sbatch_flags);
  append(arguments,
         {"--parsable", "--wait", fmt::format("--array=0-{}", tasks - 1), "task.sh",
          command_line_program(), slurm_task_command, batch_file, std::to_string(tasks)});
  control.notify(
      fmt::format("Waiting for a Slurm array of {}, named grade-{}. It goes on if this is stopped.",
                  counted(static_cast<std::int64_t>(tasks), "task"), batch.lab));

  const Exit exit = run(command);
  const std::string id = job_id_in(exit.output);
  if (id.empty()) {
    throw inability("Slurm refused the job. {}", trimmed(exit.output));
  }
  if (!exit.succeeded()) {
    control.notify(fmt::format("Some tasks of job {} failed. Their logs are in {}.", id,
                               display_path(folder)));
  }
}

}  // namespace warpcamp
