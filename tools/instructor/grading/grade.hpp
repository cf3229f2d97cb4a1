// From a class's files to scores, feedback and a filled-in gradebook.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "engine/check/check.hpp"
#include "engine/course/course.hpp"
#include "engine/isolation/warden.hpp"

namespace warpcamp {

struct GradeOptions {
  std::vector<std::string> labs;
  std::string submissions;
  std::string out;
  std::string rubric;
  std::string gradebook;
  std::string column;
  std::string overrides;
  bool overwrite = false;
  fs::path workspace;  ///< the instructor's, which no submission may see
  DeviceChoice device = DeviceChoice::automatic;
  std::optional<std::uint64_t> seed;
  Limits limits;
  bool no_sandbox = false;
  int jobs = 0;
  bool slurm = false;
  std::size_t tasks = 0;
  std::vector<std::string> sbatch_flags;
};

struct GradedClass {
  Status status;  ///< passed if everyone has a score, be it zero, and it is in the gradebook
  std::string summary;
  fs::path scores;
};

GradedClass grade_class(const Course& course, const GradeOptions& options, const Control& control);

}  // namespace warpcamp
