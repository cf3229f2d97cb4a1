// What the student's commands and the keys of `watch` both show.
#pragma once

#include <string>

#include "cli/student/student.hpp"

namespace warpcamp::cli {

/// "essentials [###...........] 3 of 14 passed"
std::string track_text(Student& student, const std::string& track);

/// Every track and lab, with what has been passed.
std::string course_text(Student& student);

/// The lesson without its hints.
std::string lesson_text(const Student& student, const Lab& lab);

/// Records that one more hint was taken, and gives all those taken so far.
std::string take_hint(Student& student, const Lab& lab);

}  // namespace warpcamp::cli
