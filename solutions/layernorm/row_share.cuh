// A row in the registers of a block, and sums over it.
#pragma once

#include "layernorm.hpp"

constexpr int warp_size = 32;
constexpr unsigned all_lanes = 0xffffffff;
constexpr int most_threads = 1024;
constexpr int most_floats = lab::most_cols / most_threads;  // that a thread holds of a row

// All 32 lanes must call this, and all get the result.
inline __device__ float warp_sum(float value) {
  for (int distance = warp_size / 2; distance > 0; distance /= 2) {
    value += __shfl_xor_sync(all_lanes, value, distance);
  }
  return value;
}

// All threads of the block must call this, and all get the result. `of_warps` is shared memory,
// which must not be used again until the block has passed another barrier.
inline __device__ float block_sum(float value, float* of_warps) {
  const unsigned lane = threadIdx.x % warp_size;
  value = warp_sum(value);
  if (lane == 0) of_warps[threadIdx.x / warp_size] = value;
  __syncthreads();
  return warp_sum(lane < blockDim.x / warp_size ? of_warps[lane] : 0);
}

// A thread's part of a row, with zeros past its end. It stays in registers only while every index
// is known to the compiler, so all loops over it are unrolled.
template <int floats>
struct Share {
  static constexpr int size = floats;
  float at[floats];

  __device__ static int col(int i) { return i * blockDim.x + threadIdx.x; }
  __device__ static bool exists(int i, int cols) { return col(i) < cols; }

  __device__ static Share of(const float* row, int cols) {
    Share share;
#pragma unroll
    for (int i = 0; i < floats; ++i) share.at[i] = exists(i, cols) ? row[col(i)] : 0;
    return share;
  }

  __device__ void store_to(float* row, int cols) const {
#pragma unroll
    for (int i = 0; i < floats; ++i) {
      if (exists(i, cols)) row[col(i)] = at[i];
    }
  }
};

// The whole warps' worth of threads that `cols` elements need, at so many floats each.
inline int threads_for(int cols, int floats) {
  return (1 + (cols - 1) / (floats * warp_size)) * warp_size;
}
