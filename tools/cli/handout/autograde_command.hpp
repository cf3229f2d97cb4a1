// What the scripts of a Gradescope zip call.
#pragma once

#include <string>
#include <vector>

#include "cli/status.hpp"

namespace warpcamp::cli {

struct AutogradeOptions {
  std::string rubrics;     ///< a folder with NAME.json for each lab to grade
  bool prepare = false;    ///< only build what grading needs
  std::string submission;  ///< one student's folder
  std::string results;
};

/// The student's code is started through `launcher`, if that is not empty.
Status autograde_command(const AutogradeOptions& options, const std::vector<std::string>& launcher);

}  // namespace warpcamp::cli
