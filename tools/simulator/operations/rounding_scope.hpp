#pragma once

#include <cfenv>

#include "forms.hpp"

namespace warpcamp::sim {

// Makes the host's arithmetic round in a given direction. The compiler must not move the
// arithmetic out of the scope: put it behind an opaque call, or compile with -frounding-math.
class RoundingScope {
 public:
  explicit RoundingScope(Rounding rounding) : changed_(rounding != Rounding::nearest_even) {
    if (!changed_) return;
    std::fesetround(rounding == Rounding::toward_zero ? FE_TOWARDZERO
                    : rounding == Rounding::down      ? FE_DOWNWARD
                                                      : FE_UPWARD);
  }
  ~RoundingScope() {
    if (changed_) std::fesetround(FE_TONEAREST);
  }
  RoundingScope(const RoundingScope&) = delete;
  RoundingScope& operator=(const RoundingScope&) = delete;

 private:
  bool changed_;
};

}  // namespace warpcamp::sim
