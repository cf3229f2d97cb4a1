// The commands that get a machine, or a site, ready for the course.
#pragma once

#include <string>
#include <vector>

#include "cli/commands/commands.hpp"

namespace warpcamp::cli {

struct DoctorOptions {
  std::string report;  ///< another machine's `doctor --json`, to diagnose instead of this one
  bool table = false;
};

Status doctor_command(const Options& options, const DoctorOptions& own);

struct NotebookOptions {
  std::string folder;
  std::vector<std::string> labs;
  std::string repository;  ///< where the notebooks clone the course from, if they do
};

Status notebooks_command(const Course& course, const NotebookOptions& own);

}  // namespace warpcamp::cli
