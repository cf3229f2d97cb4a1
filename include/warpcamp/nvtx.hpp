#pragma once

#include <nvtx3/nvToolsExt.h>

namespace warpcamp {

/// Names a scope on a profiler's timeline. Costs next to nothing when no profiler is attached.
class Range {
 public:
  [[nodiscard]] explicit Range(const char* name) { nvtxRangePushA(name); }
  ~Range() { nvtxRangePop(); }

  // Ranges nest on a stack for each thread, so one must end where it began.
  Range(const Range&) = delete;
  Range& operator=(const Range&) = delete;
};

}  // namespace warpcamp
