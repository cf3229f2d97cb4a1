// The record of a graded class, which `grade` stores in its output folder.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "common/files.hpp"

namespace warpcamp {

inline constexpr const char* grades_file_name = "grades.json";

/// Every string here may hold text that a student chose.
struct Grade {
  std::string student;          ///< unique within the class
  std::string id;               ///< Canvas's user or Moodle's participant number, if there is one
  std::string verdict;          ///< pass, fail or unchecked
  std::optional<double> score;  ///< none is not zero: the instructor has to decide
  std::vector<std::string> findings;  ///< their kinds, the most telling first
  std::vector<std::string> goals_missed;
  bool late = false;
  std::string file;                ///< what was graded, as it was named among the submissions
  std::string feedback;            ///< relative to the output folder
  std::vector<std::string> notes;  ///< for the instructor
};

struct Grades {
  std::string lab;
  std::uint64_t seed = 0;
  std::string device;  ///< gpu or sim
  double max_score = 0;
  std::vector<Grade> students;
};

/// Reads the record in `folder`. Throws a Refusal if it is missing, damaged or of another format.
Grades load_grades(const fs::path& folder);

void save_grades(const fs::path& folder, const Grades& grades);

}  // namespace warpcamp
