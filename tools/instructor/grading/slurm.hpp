// Checks a batch as a Slurm job array.
#pragma once

#include <string>
#include <vector>

#include "instructor/grading/batch.hpp"

namespace warpcamp {

/// The command line's hidden command that each task runs: BATCH_FILE TASKS TASK.
inline constexpr const char* slurm_task_command = "grade-task";

inline constexpr std::size_t most_slurm_tasks = 1000;  ///< Slurm's default for MaxArraySize, less 1

bool asks_for_gpus(const std::vector<std::string>& sbatch_flags);

/// Returns when every task has ended, well or not: what they left undone has no result. `tasks` may
/// be 0, for a number that suits the batch. Throws a Refusal if the array cannot be submitted.
void run_on_slurm(const Batch& batch, std::size_t tasks,
                  const std::vector<std::string>& sbatch_flags, const Control& control);

}  // namespace warpcamp
