// `warpcamp grade`: from a class's files to scores, feedback and a filled-in gradebook.
#pragma once

#include <cstddef>
#include <string>

#include "cli/commands/commands.hpp"
#include "cli/grading/warden.hpp"

namespace warpcamp::cli {

struct GradeOptions {
  std::string submissions;
  std::string rubric;
  std::string gradebook;
  std::string column;
  Limits limits;
  bool no_sandbox = false;
  int jobs = 0;
  bool slurm = false;
  std::size_t tasks = 0;
};

/// Passes if everyone has a score, be it zero.
Status grade_command(const Options& options, const GradeOptions& grading);

}  // namespace warpcamp::cli
