// What kernels have done since the last take_activity().
#pragma once

#include "machine/state.hpp"

namespace warpcamp::sim {

struct Totals {
  std::uint64_t warp_instructions = 0;
  std::uint64_t lane_instructions = 0;
  std::uint64_t global_atomics = 0;
  std::uint64_t shared_atomics = 0;
  std::uint64_t constant_loads = 0;
  std::uint64_t shuffles = 0;
  std::uint64_t matrix_instructions = 0;
  std::uint64_t distinct_bytes = 0;
};

inline Totals& totals() {
  static Totals instance;
  return instance;
}

enum class Use : std::uint8_t { load, store, atomic };

/// Counts an access that has passed its checks. With 0 `bytes` it is part of another request.
void count_request(const Context& context, const Lanes& addresses, int bytes, Use use);

/// Moves the counts into the activity's lines and metrics.
void take_counters(Activity& activity);

}  // namespace warpcamp::sim
