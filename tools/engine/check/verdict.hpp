// The one policy that turns passes into a verdict, for `check`, `verify` and `grade` alike.
#pragma once

#include <optional>
#include <vector>

#include "engine/check/passes.hpp"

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

}  // namespace warpcamp
