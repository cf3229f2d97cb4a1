// What people read after grading: the spreadsheet and the summary.
#pragma once

#include <string>
#include <vector>

#include "instructor/grading/grades.hpp"
#include "instructor/grading/rubric.hpp"

namespace warpcamp {

std::string grades_csv(const Grades& grades);

/// Counts the verdicts, and lists everyone who has no score or needs a look for another reason.
std::string grading_summary(const Grades& grades, const std::vector<std::string>& class_notes,
                            const std::vector<std::string>& gradebook_notes);

}  // namespace warpcamp
