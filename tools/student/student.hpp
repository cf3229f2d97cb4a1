#pragma once

#include <functional>
#include <optional>

#include "engine/check/check.hpp"
#include "engine/course/course.hpp"
#include "engine/course/progress_file.hpp"
#include "student/workspace.hpp"

namespace warpcamp {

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

  /// The lab last worked on, or else the first that has not been passed.
  Lab current();

  /// The first other lab that has not been passed, going on from `lab` and round to the start.
  std::optional<Lab> next_after(const Lab& lab);

  /// Whether `file` is the workspace's own file for the lab, by whatever path.
  bool owns(const Lab& lab, const fs::path& file) const;

  /// Gives the student the lab's file, and their editor its settings. True if the file is new.
  bool open(const Lab& lab) const;

  Runner runner_for(const Lab& lab, std::uint64_t seed) const {
    return {lab, seed, workspace_.cache(), control_};
  }

  /// Makes it the current lab.
  void work_on(const Lab& lab);
  void record_check(const Report& report);
  void update(const std::function<void(StudentRecord&)>& change);

 private:
  Course course_;
  Workspace workspace_;
  Control control_;
  std::optional<StudentRecord> record_;
  bool has_warned_ = false;
};

}  // namespace warpcamp
