// What a workspace remembers of its student's work, in progress.json.
#pragma once

#include <functional>
#include <map>
#include <set>
#include <string>

#include "common/files.hpp"
#include "common/status.hpp"
#include "engine/control.hpp"

namespace warpcamp {

/// Only checks of the workspace's own file are counted here.
struct LabRecord {
  std::string verdict;  ///< of the last check: pass, fail or unchecked; empty before the first
  bool passed = false;  ///< at any time
  int attempts = 0;
  int hints = 0;
  bool saw_solution = false;
  std::set<std::string> goals_met;      ///< at any time
  std::map<std::string, int> findings;  ///< for each kind, how many checks found it
  std::string checked_at;               ///< UTC, as in 2026-01-31T09:30:00Z

  bool operator==(const LabRecord&) const = default;
};

struct StudentRecord {
  std::string current;                    ///< the lab or step that was last worked on
  std::map<std::string, LabRecord> labs;  ///< by id, those that this course lacks included

  /// Blank for a lab that has not been started.
  LabRecord of(const std::string& lab) const;
};

struct DamagedProgress : Refusal {
  explicit DamagedProgress(const std::string& message) : Refusal(Status::bad_usage, message) {}
};

fs::path progress_path(const fs::path& workspace);

/// Writes nothing, so it suits anyone's workspace. The record is blank if there is no file. Throws
/// DamagedProgress, or another Refusal if the file cannot be read or is of a newer format.
StudentRecord read_progress(const fs::path& workspace);

/// Applies `change` to the latest record while other writers wait, and gives the result. What this
/// version does not know is kept. A damaged file is set aside, with a notice.
StudentRecord update_progress(const fs::path& workspace,
                              const std::function<void(StudentRecord&)>& change,
                              const Control& control = {});

}  // namespace warpcamp
