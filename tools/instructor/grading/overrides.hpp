// overrides.csv: what the instructor decides for single students. docs/grading.md has its columns.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "instructor/grading/grades.hpp"

namespace warpcamp {

struct Override {
  std::string student;
  std::string id;
  std::string lab;  ///< empty for the whole assignment
  std::optional<double> days_late;
  std::optional<double> extension;  ///< in days; infinite for any length
  bool excused = false;
  std::optional<double> score;
  double add = 0;
  std::string comment;
  std::string listed_as;
};

/// The rows that say anything. Throws a Refusal that names the cell which cannot be read.
std::vector<Override> load_overrides(const fs::path& file, const std::vector<Lab>& labs);

/// A row for each student, with nothing decided.
std::string blank_overrides(const std::vector<Grade>& students);

class Gradebook;

/// The overrides of each student, whose `listed_as` is set. One who is only in the gradebook is
/// added to `students`. Throws a Refusal for a row that names nobody, or several, or repeats
/// another.
std::vector<std::vector<Override>> assign_overrides(const std::vector<Override>& overrides,
                                                    std::vector<Grade>& students,
                                                    const Gradebook* gradebook);

}  // namespace warpcamp
