#pragma once

#include <optional>
#include <string>

#include "common/files.hpp"
#include "engine/course/course.hpp"
#include "engine/course/lab.hpp"

namespace warpcamp {

/// The folder that holds a student's files. Nothing else is ever written to on their behalf.
class Workspace {
 public:
  /// `folder` may be empty, for the default.
  explicit Workspace(const std::string& folder);

  const fs::path& folder() const { return folder_; }

  /// Compiled modules; safe to delete.
  fs::path cache() const { return folder_ / ".cache"; }

  /// What labs draw: a folder for each, whose files every check replaces.
  fs::path pictures() const { return folder_ / "pictures"; }

  fs::path file_for(const Lab& lab) const { return folder_ / lab.file_name(); }

  /// Makes the lab's file with this code, unless the student has it already. True if it did.
  bool open(const Lab& lab, const std::string& code) const;

  /// Puts this code in its place. Gives the path of the backup, if there was any work to keep.
  std::optional<fs::path> reset(const Lab& lab, const std::string& code) const;

  /// Makes a notebook's cell the student's file. Gives the path of the backup, if the file held
  /// work that did not come from a cell.
  std::optional<fs::path> save_cell(const Lab& lab, const std::string& code) const;

  /// Saves an editor's text, unless the file is no longer what that editor had read, or `expected`.
  bool save(const Lab& lab, const std::string& code, const std::string& expected) const;

  /// Keeps text that is about to be lost, and gives the path.
  fs::path back_up(const Lab& lab, const std::string& code) const;

 private:
  std::optional<fs::path> replace(const Lab& lab, const std::string& code,
                                  const std::string& expendable) const;

  fs::path folder_;
};

/// Keeps the workspace's .clangd pointing at this course and toolkit, so that editors can complete
/// names and show errors. A .clangd of the student's own is left alone.
void configure_clangd(const fs::path& workspace, const Course& course);

}  // namespace warpcamp
