// The folder that `grade` writes to, and picks up from after an interruption.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "cli/grading/batch.hpp"
#include "cli/grading/rubric.hpp"
#include "cli/grading/submissions.hpp"

namespace warpcamp::cli {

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
  std::string key;     ///< changes with the student, the files, the lab and the limits
  std::string digest;  ///< of the source alone
};

/// Copies a student's files to where the batch looks for them. Throws a Refusal if nvcc could not
/// read the source.
Staged stage_submission(const Submission& submission, const Lab& lab, const Batch& batch);

}  // namespace warpcamp::cli
