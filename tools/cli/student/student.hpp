#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "cli/check.hpp"
#include "cli/progress_file.hpp"
#include "cli/workspace.hpp"

namespace warpcamp::cli {

/// A workspace and its progress, seen against the course. The progress file is not read until it
/// is needed, and failing to write it is a warning: a full disk should not cost a verdict or a
/// hint.
class Student {
 public:
  /// `workspace` may be empty, for the default.
  explicit Student(const std::string& workspace);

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

  /// Makes it the current lab.
  void work_on(const Lab& lab);
  void record_check(const Report& report);
  void update(const std::function<void(StudentRecord&)>& change);

  /// A command as this student would type it here, styled: `./warpcamp hint saxpy`.
  std::string command(const std::string& words) const;

 private:
  Workspace workspace_;
  std::string workspace_flag_;
  std::optional<StudentRecord> record_;
  bool has_warned_ = false;
};

/// "./warpcamp" where that would work, and otherwise "warpcamp".
std::string program_name();

}  // namespace warpcamp::cli
