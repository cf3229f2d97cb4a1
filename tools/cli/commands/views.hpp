// What the student's commands and the keys of `watch` both show.
#pragma once

#include <string>

#include "cli/commands/terminal_student.hpp"

namespace warpcamp::cli {

/// "essentials [###...........] 3 of 14 passed"
std::string track_text(TerminalStudent& student, const std::string& track);

/// Every track and lab, with what has been passed.
std::string course_text(TerminalStudent& student);

/// The lesson without its hints.
std::string lesson_text(const TerminalStudent& student, const Lab& lab);

/// Records that one more hint was taken, and gives all those taken so far.
std::string take_hint(TerminalStudent& student, const Lab& lab);

}  // namespace warpcamp::cli
