// The record of a graded class, which `grade` stores in its output folder.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "instructor/grading/submissions.hpp"

namespace warpcamp {

inline constexpr const char* grades_file_name = "grades.json";

/// One student's file for one lab.
struct Part {
  std::string points;  ///< as a spreadsheet shows them
  double seconds = 0;  ///< on the lab's goal workload; 0 if it was not timed
  bool late = false;
  bool is_missing = false;
  std::string file;
  std::string copy;                ///< of that file, relative to the output folder
  std::vector<std::string> notes;  ///< on what was handed in
};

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
  bool excused = false;
  std::string name;  ///< as in the download
  Origin origin = Origin::plain;
  std::string listed_as;    ///< what the instructor says to look for in the gradebook
  std::string listed_name;  ///< the gradebook's own
  std::vector<Part> parts;  ///< one for each lab; none for a student known only from the overrides
  std::vector<double> entered;  ///< each score that grading has put in a gradebook
};

struct Grades {
  std::string lab;  ///< or several, joined by +
  std::uint64_t seed = 0;
  std::string device;  ///< gpu or sim
  double max_score = 0;
  std::vector<Grade> students;
  std::vector<std::string> copies;  ///< for the instructor alone
};

/// Reads the record in `folder`. Throws a Refusal if it is missing, damaged or of another format.
Grades load_grades(const fs::path& folder);

/// Release 0.1 recorded neither the name in the download nor the parts.
void complete_from_state(Grade& grade, const std::string& lab, const fs::path& folder);

void save_grades(const fs::path& folder, const Grades& grades);

}  // namespace warpcamp
