#pragma once

#include <string>

#include "cli/commands/commands.hpp"
#include "cli/terminal/terminal.hpp"
#include "student/student.hpp"

namespace warpcamp::cli {

/// A student, and what their command line means.
class TerminalStudent : public Student {
 public:
  explicit TerminalStudent(const Options& options, Control control = terminal_control());

  /// The one that is named, or that --file is named after, or else the current one.
  Lab chosen_lab();

  /// --file, --solution or --starter, or else the workspace's file, which is created if need be.
  fs::path chosen_file(const Lab& lab);

  /// The course's own answer is put together from the course's own parts.
  Runner chosen_runner(const Lab& lab, std::uint64_t seed);

  /// A command as this student would type it here, styled: `./warpcamp hint saxpy`.
  std::string command(const std::string& words) const;

 private:
  const Options& options_;
};

/// Throws a Refusal in a handout, which has no answers.
fs::path solution_of(const Lab& lab);

/// "./warpcamp" where that would work, and otherwise "warpcamp".
std::string program_name();

/// "essentials [###.............] 3 of 16 passed"
std::string track_text(TerminalStudent& student, const std::string& track);

/// "[x] unroll  [~] large-tiles  [ ] write-order", on as many lines as it takes.
std::string ladder_text(TerminalStudent& student, const Lab& lab, std::size_t indent);

/// Every track, lab and ladder, with what has been passed.
std::string course_text(TerminalStudent& student);

/// The lesson without its hints.
std::string lesson_text(const TerminalStudent& student, const Lab& lab);

/// Records that one more hint was taken, and gives all those taken so far.
std::string take_hint(TerminalStudent& student, const Lab& lab);

}  // namespace warpcamp::cli
