// The decoupled look-back: how a block learns the sum of all the tiles before its own. Each
// tile has a slot, which is any struct with an `unsigned long long word` that starts as 0.
#pragma once

#include <warpcamp/steps/relaxed.cuh>

#include "ticket.cuh"
#include "warp.cuh"

// What a tile has told the others: nothing yet, its own sum, or the sum up to its last element.
enum class Known : unsigned { nothing, own_sum, prefix };

struct Status {
  unsigned sum;
  Known known;
};

// A status travels as one atomic 64-bit word, so nobody can see a new flag with an old sum. It
// vouches for no other memory, which is why relaxed ordering is enough and no fence is needed.
__device__ void publish(auto& slot, Status status) {
  const auto word = static_cast<unsigned long long>(status.known) << 32 | status.sum;
  store_relaxed(&slot.word, word);
}

__device__ Status wait_for(const auto& slot) {
  unsigned long long word = 0;
  while (word == 0) word = load_relaxed(&slot.word);
  return {static_cast<unsigned>(word), static_cast<Known>(word >> 32)};
}

// The sum of all tiles before this one. One whole warp calls this, and reads 32 slots at a time,
// nearest first, until it meets a prefix.
__device__ unsigned look_back(auto* slots, int tile, unsigned own_sum) {
  if (lane_id() == 0) publish(slots[tile], {own_sum, Known::own_sum});
  unsigned sum = 0;
  unsigned prefix_lanes = 0;
  for (int other = tile - 1 - lane_id(); prefix_lanes == 0; other -= warp_size) {
    const Status status = other >= 0 ? wait_for(slots[other]) : Status{0, Known::prefix};
    prefix_lanes = __ballot_sync(all_lanes, status.known == Known::prefix);
    const bool covered = (prefix_lanes & ((1U << lane_id()) - 1)) != 0;  // by a nearer prefix
    sum += warp_sum(covered ? 0 : status.sum);
  }
  if (lane_id() == 0) publish(slots[tile], {sum + own_sum, Known::prefix});
  return sum;
}
