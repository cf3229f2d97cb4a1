// The folder that `grade` writes to, and picks up from after an interruption.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "instructor/grading/batch.hpp"
#include "instructor/grading/grades.hpp"
#include "instructor/grading/rubric.hpp"
#include "instructor/grading/submissions.hpp"

namespace warpcamp {

/// What everyone in one folder is graded by.
struct Terms {
  std::string lab;
  std::uint64_t seed = 0;
  bool on_gpu = false;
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
  Rubric rubric(const Lab& lab, const fs::path& given) const;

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
Staged stage_submission(const Submission& submission, const Lab& lab, const Batch& batch);

/// Each staged submission takes over a result in format 1 that was made from the very same files.
void adopt_results(const Batch& batch, const std::vector<Staged>& staged);

/// Removes the feedback that the folder's earlier record names, if `grades` has it by another name.
void remove_renamed_feedback(const fs::path& folder, const Grades& grades);

}  // namespace warpcamp
