// The lab and the file that a command line means.
#pragma once

#include "cli/commands/commands.hpp"
#include "cli/student/student.hpp"

namespace warpcamp::cli {

/// The one that is named, or that --file is named after, or else the student's current one.
Lab chosen_lab(const Options& options, Student& student);

/// --file, --solution or --starter, or else the workspace's file, which is created if need be.
fs::path chosen_file(const Options& options, const Lab& lab, const Workspace& workspace);

/// Throws a Refusal in a handout, which has no answers.
fs::path solution_of(const Lab& lab);

}  // namespace warpcamp::cli
