// The folder that `grade` writes to, and picks up from after an interruption.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "instructor/grading/batch.hpp"
#include "instructor/grading/grades.hpp"
#include "instructor/grading/policy.hpp"
#include "instructor/grading/submissions.hpp"

namespace warpcamp {

/// What everyone in one folder is graded by.
struct Terms {
  std::string lab;  ///< or several, joined by +
  std::uint64_t seed = 0;
  bool on_gpu = false;
  std::string column;  ///< of the gradebook, as the instructor gave it
};

class OutFolder {
 public:
  /// Throws a Refusal if another `grade` is using it, or it has files that grading would overwrite
  /// and did not make.
  explicit OutFolder(const fs::path& folder);

  const fs::path& path() const { return path_; }
  fs::path state() const { return path_ / "state"; }

  /// Those of an earlier run, if there was one.
  std::optional<Terms> terms() const;
  void record(const Terms& terms) const;

  /// The folder's rubric.json, which starts as the default. A `given` file takes its place.
  Policy policy(const std::vector<Lab>& labs, const fs::path& given) const;

  /// Copies `given`, if that is not empty, to `kept`. What was there goes among the backups.
  void take(const fs::path& given, const fs::path& kept) const;

  /// What the last run recorded; empty before the first.
  Grades grades() const;

 private:
  fs::path path_;
  Descriptor lock_;
};

struct Staged {
  std::string key;       ///< changes with the student, the files, the lab and the limits
  std::string digest;    ///< of the source alone
  std::string contents;  ///< the digest of all the student's files
};

/// Of files by the names that they are compiled under.
std::string contents_digest(const std::map<std::string, fs::path>& files);

/// Copies a student's files to where the batch looks for them. Throws a Refusal if nvcc could not
/// read the source.
Staged stage_answer(const Answer& answer, const std::string& slug, const Lab& lab,
                    const Batch& batch);

/// Each staged submission takes over a result in format 1 that was made from the very same files.
void adopt_results(const Batch& batch, const std::vector<Staged>& staged);

/// Everyone in `earlier` stays in the class, with the files that they have not handed in again.
void keep_earlier_students(Class& found, const Grades& earlier, const fs::path& folder);

/// Removes the feedback that `earlier` names and `grades` does not.
void remove_renamed_feedback(const fs::path& folder, const Grades& earlier, const Grades& grades);

}  // namespace warpcamp
