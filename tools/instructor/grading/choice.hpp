// Which of one student's files to grade.
#pragma once

#include <cstdint>
#include <vector>

#include "instructor/grading/submissions.hpp"
#include "instructor/grading/uploads.hpp"

namespace warpcamp {

struct StudentFile {
  Upload upload;
  fs::path own_name;             ///< without what Canvas or Moodle put in front of it
  std::uint64_t attachment = 0;  ///< Canvas's number, which grows with each upload
  bool late = false;
};

/// Fills in the submission's file, source, headers and lateness, and notes all that is irregular.
void choose_student_file(const std::vector<StudentFile>& files, const Lab& lab,
                         Submission& submission);

}  // namespace warpcamp
