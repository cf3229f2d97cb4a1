// How a warp gives each key of a row its place. `next` holds this warp's next free place for each
// digit. All 32 lanes must call take_place.
#pragma once

#include <cuda_runtime.h>

constexpr int warp_size = 32;
constexpr unsigned all_lanes = 0xffffffff;
constexpr int digit_bits = 8;
constexpr int radix = 1 << digit_bits;
constexpr int passes = 32 / digit_bits;

inline __device__ int lane_id() { return threadIdx.x % warp_size; }
inline __device__ int warp_id() { return threadIdx.x / warp_size; }

// A digit is a byte, which one instruction can pick out: selector 4 names a byte of the zero.
inline __device__ unsigned digit_of(unsigned key, int pass) {
  return __byte_perm(key, 0, 0x4440 + pass);
}

// `peers` are the lanes with the same digit. The highest takes the places for them all.
inline __device__ unsigned place_among(unsigned peers, unsigned& next) {
  const int leader = warp_size - 1 - __clz(peers);
  const int rank = __popc(peers & ((1U << lane_id()) - 1));
  unsigned first = 0;
  if (lane_id() == leader) first = atomicAdd(&next, rank + 1);
  return __shfl_sync(all_lanes, first, leader) + rank;
}

// Finds a lane's peers with one instruction, as the lab did.
struct ByMatch {
  static __device__ unsigned take_place(unsigned* next, unsigned key, int pass) {
    const unsigned digit = digit_of(key, pass);
    return place_among(__match_any_sync(all_lanes, digit), next[digit]);
  }
};
