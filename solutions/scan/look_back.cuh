// The decoupled look-back: how a block learns the sum of all the tiles before its own.
#pragma once

#include <cuda_runtime.h>

constexpr int warp_size = 32;
constexpr unsigned all_lanes = 0xffffffff;

inline __device__ int lane_id() { return threadIdx.x % warp_size; }
inline __device__ int warp_id() { return threadIdx.x / warp_size; }

// Every lane gets the sum.
inline __device__ unsigned warp_sum(unsigned value) {
  for (int distance = warp_size / 2; distance > 0; distance /= 2) {
    value += __shfl_xor_sync(all_lanes, value, distance);
  }
  return value;
}

// What a tile has told the others: nothing yet, its own sum, or the sum up to its last element.
enum class Known : unsigned { nothing, own_sum, prefix };

struct Status {
  unsigned sum;
  Known known;
};

// A status travels as one atomic 64-bit word, so nobody can see a new flag with an old sum. It
// vouches for no other memory, which is why relaxed ordering is enough and no fence is needed.
template <int alignment>
struct alignas(alignment) Slot {
  unsigned long long word;
};

using PackedSlot = Slot<8>;
using SpreadSlot = Slot<128>;  // has a cache line to itself

__device__ void publish(auto& slot, Status status) {
  const auto word = static_cast<unsigned long long>(status.known) << 32 | status.sum;
  asm volatile("st.relaxed.gpu.u64 [%0], %1;" : : "l"(&slot.word), "l"(word) : "memory");
}

__device__ unsigned long long peek(const auto& slot) {
  unsigned long long word = 0;
  asm volatile("ld.relaxed.gpu.u64 %0, [%1];" : "=l"(word) : "l"(&slot.word) : "memory");
  return word;
}

__device__ Status wait_for(const auto& slot) {
  unsigned long long word = 0;
  while (word == 0) word = peek(slot);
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

// Blocks may start in any order. With tickets, a block waits only for ones that have started.
inline __device__ int take_ticket(unsigned long long* tiles_taken) {
  __shared__ int ticket;
  if (threadIdx.x == 0) ticket = static_cast<int>(atomicAdd(tiles_taken, 1));
  __syncthreads();
  return ticket;
}
