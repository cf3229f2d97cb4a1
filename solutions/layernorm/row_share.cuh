// What the rungs share: a row in the registers of a block, and sums over it.
#pragma once

#include "layernorm.hpp"

constexpr int warp_size = 32;
constexpr unsigned all_lanes = 0xffffffff;
constexpr int most_threads = 1024;
constexpr int most_floats = lab::most_cols / most_threads;  // that a thread holds of a row

// With a width of 4, every row must start on a 16-byte boundary, so cols must be a multiple of 4.
// The same kernel serves other shapes with a width of 1.
template <int width>
struct alignas(width * sizeof(float)) Pack {
  float at[width];
};

template <int width>
__device__ Pack<width> load(const float* from) {
  return *reinterpret_cast<const Pack<width>*>(from);
}

template <int width>
__device__ void store(float* to, const Pack<width>& pack) {
  *reinterpret_cast<Pack<width>*>(to) = pack;
}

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
template <int width, int floats>
struct Share {
  float at[floats];

  __device__ static int col(int i) {
    return (i / width * blockDim.x + threadIdx.x) * width + i % width;
  }

  __device__ static Share of(const float* row, int cols) {
    Share share;
#pragma unroll
    for (int i = 0; i < floats; i += width) {
      const auto pack = col(i) < cols ? load<width>(row + col(i)) : Pack<width>{};
      for (int k = 0; k < width; ++k) share.at[i + k] = pack.at[k];
    }
    return share;
  }

  __device__ void store_to(float* row, int cols) const {
#pragma unroll
    for (int i = 0; i < floats; i += width) {
      Pack<width> pack;
      for (int k = 0; k < width; ++k) pack.at[k] = at[i + k];
      if (col(i) < cols) store(row + col(i), pack);
    }
  }

  __device__ void add_to(float* row, int cols) const {
#pragma unroll
    for (int i = 0; i < floats; ++i) {
      if (col(i) < cols) atomicAdd(&row[col(i)], at[i]);
    }
  }
};

inline int threads_for(int cols, int floats) {
  return (1 + (cols - 1) / (floats * warp_size)) * warp_size;
}
