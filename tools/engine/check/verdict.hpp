// The one policy that turns passes into a verdict, for `check`, `verify` and `grade` alike.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/check/passes.hpp"
#include "engine/course/lab.hpp"
#include "protocol/outcome.hpp"

namespace warpcamp {

/// What the passes so far have shown of one file.
class Evidence {
 public:
  void add(const Pass& pass, Outcome outcome);

  /// Whether the code is right, whatever its goals.
  Outcome correctness() const;

  /// The same, with a finding for each required goal that right code has missed.
  Outcome verdict(const Lab& lab) const;

  /// Whether no further pass could make it right. A GPU may take what the simulator cannot compile.
  bool is_wrong(bool gpu_follows) const;

 private:
  std::optional<Outcome> simulated_;
  std::optional<Outcome> on_gpu_;
};

/// One outcome from those of several passes over the same code, with one finding of each kind.
Outcome merged(const std::vector<Outcome>& outcomes);

struct GoalResult {
  Goal goal;
  std::optional<double> value;  ///< none where this device cannot measure it
  std::optional<bool> met;
  std::string remark;  ///< why, if it is not the value that has decided
};

std::vector<GoalResult> judge_goals(const Lab& lab, const Metrics& metrics);

/// "0.25, wanted at least 0.9"
std::string measurement_text(const GoalResult& result);

}  // namespace warpcamp
