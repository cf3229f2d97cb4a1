// A thread's place in its block, and a sum over its warp.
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
