// A call's arguments, and reductions and scans over a block.
#pragma once

#include "ranking.cuh"

namespace {

constexpr int warp_size = 32;
constexpr unsigned all_lanes = 0xffffffff;
constexpr int most_threads = 1024;

struct Call {
  const float* logits;
  const float* randoms;
  int* tokens;
  int vocabulary;
  float temperature;
  int top_k;
  float top_p;
};

template <class T, class Combine>
__device__ T warp_reduce(T value, Combine combine) {
  for (int distance = warp_size / 2; distance > 0; distance /= 2) {
    value = combine(value, __shfl_xor_sync(all_lanes, value, distance));
  }
  return value;
}

// All threads of the block must call this, and all get the result. `none` changes no value.
template <class T, class Combine>
__device__ T block_reduce(T value, T none, Combine combine) {
  __shared__ T of_warps[most_threads / warp_size];
  const unsigned lane = threadIdx.x % warp_size;
  value = warp_reduce(value, combine);
  if (lane == 0) of_warps[threadIdx.x / warp_size] = value;
  __syncthreads();
  value = lane < blockDim.x / warp_size ? of_warps[lane] : none;
  __syncthreads();  // The next call writes the same array.
  return warp_reduce(value, combine);
}

template <class T>
__device__ T block_sum(T value) {
  return block_reduce(value, T{0}, [](T a, T b) { return a + b; });
}

__device__ Key block_first(Key key) {
  return block_reduce(key, past_all_keys, [](Key a, Key b) { return min(a, b); });
}

// The sum of the values of the lanes up to and including this one.
__device__ unsigned warp_scan(unsigned value) {
  for (unsigned distance = 1; distance < warp_size; distance *= 2) {
    const unsigned earlier = __shfl_up_sync(all_lanes, value, distance);
    if (threadIdx.x % warp_size >= distance) value += earlier;
  }
  return value;
}

struct Scanned {
  unsigned before;  // the sum of the earlier threads' values
  unsigned total;
};

// For a block of most_threads, which must pass a barrier before it calls this again.
__device__ Scanned block_scan(unsigned value) {
  __shared__ unsigned of_warps[warp_size];
  const int lane = threadIdx.x % warp_size;
  const int warp = threadIdx.x / warp_size;
  const unsigned in_warp = warp_scan(value);
  if (lane == warp_size - 1) of_warps[warp] = in_warp;
  __syncthreads();
  const unsigned of_warp = of_warps[lane];
  const unsigned through = warp_scan(of_warp);
  return {__shfl_sync(all_lanes, through - of_warp, warp) + in_warp - value,
          __shfl_sync(all_lanes, through, warp_size - 1)};
}

}  // namespace
