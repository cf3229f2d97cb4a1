#pragma once

#include <functional>
#include <optional>

#include "engine/check/check.hpp"
#include "engine/course/course.hpp"
#include "engine/course/progress_file.hpp"
#include "student/workspace.hpp"

namespace warpcamp {

/// What a student's file begins as.
struct Start {
  std::string code;
  std::string origin;         ///< in words: "the starter"
  bool is_an_answer = false;  ///< the course's, to the step below
};

/// A workspace and its progress, seen against the course. The progress file is not read until it
/// is needed, and failing to write it is a notice: a full disk should not cost a verdict or a hint.
class Student {
 public:
  Student(Course course, Workspace workspace, Control control);

  const Course& course() const { return course_; }
  const Workspace& workspace() const { return workspace_; }
  const StudentRecord& record();

  /// Forgets what was read, as another process may have changed it.
  void refresh() { record_.reset(); }

  /// The lab or step last worked on, or else the first that has not been passed.
  Lab current();

  /// The first other lab that has not been passed, going on from `lab` and round to the start.
  std::optional<Lab> next_after(const Lab& lab);

  /// The first step above `lab`, which may be a step itself, that has not been passed.
  std::optional<Lab> next_step(const Lab& lab);

  /// Whether `file` is the workspace's own file for the lab, by whatever path.
  bool owns(const Lab& lab, const fs::path& file) const;

  /// For a step, the student's file of the one below, if that passed when it was last checked.
  std::optional<fs::path> passing_file_below(const Lab& lab);

  /// That file, or else the course's. Throws a Refusal where a handout has neither.
  Start start_of(const Lab& lab);
  Start courses_start(const Lab& lab) const;

  /// Gives the student the lab's file, and their editor its settings. If the file is new, this says
  /// what it was made from.
  std::optional<std::string> open(const Lab& lab);

  /// Gives the path of the backup, if there was any work to keep.
  std::optional<fs::path> reset(const Lab& lab, const Start& start);

  /// It has the student's passing files of the labs that `lab` uses.
  Runner runner_for(const Lab& lab, std::uint64_t seed);

  /// Records that one more hint was taken, if there is another.
  void take_hint(const Lab& lab);
  std::vector<std::string> hints_taken(const Lab& lab);

  /// Makes it the current lab.
  void work_on(const Lab& lab);
  void record_check(const Report& report);
  void update(const std::function<void(StudentRecord&)>& change);

 private:
  std::optional<fs::path> passing_file(const Lab& lab);
  void note_if_answer(const Lab& lab, const Start& start);

  Course course_;
  Workspace workspace_;
  Control control_;
  std::optional<StudentRecord> record_;
  bool has_warned_ = false;
};

}  // namespace warpcamp
