// Picks up an output folder of release 0.1, whose files have names that cannot be made again.
#pragma once

#include <vector>

#include "instructor/grading/grades.hpp"
#include "instructor/grading/out_folder.hpp"

namespace warpcamp {

/// Each staged submission takes over a result in format 1 that was made from the very same files.
void adopt_results(const Batch& batch, const std::vector<Staged>& staged);

/// Removes the feedback that the folder's earlier record names, if `grades` has it by another name.
void remove_renamed_feedback(const fs::path& folder, const Grades& grades);

}  // namespace warpcamp
