// A row in pieces of four columns, and the sum over a block.
#pragma once

#include <warpcamp/steps/bfloat_pairs.cuh>
#include <warpcamp/steps/pack.cuh>

namespace {

using warpcamp::steps::load_pack;
using warpcamp::steps::store_pack;
using warpcamp::steps::widen_pair;
using Four = warpcamp::steps::Pack<4>;

constexpr int warp_size = 32;
constexpr unsigned all_lanes = 0xffffffff;
constexpr int most_threads = 1024;

__device__ float warp_sum(float value) {
  for (int distance = warp_size / 2; distance > 0; distance /= 2) {
    value += __shfl_xor_sync(all_lanes, value, distance);
  }
  return value;
}

// All threads of the block must call this, once, and all get the result.
__device__ float block_sum(float value) {
  __shared__ float of_warps[most_threads / warp_size];
  const unsigned lane = threadIdx.x % warp_size;
  value = warp_sum(value);
  if (lane == 0) of_warps[threadIdx.x / warp_size] = value;
  __syncthreads();
  return warp_sum(lane < blockDim.x / warp_size ? of_warps[lane] : 0);
}

// Whole warps that cover a row with so many columns for each thread, or else the largest block.
int threads_for(int cols, int cols_each) {
  const int threads = (1 + (cols - 1) / (cols_each * warp_size)) * warp_size;
  return threads < most_threads ? threads : most_threads;
}

// Four weights are 8 bytes.
__device__ uint2 load_weights(const __nv_bfloat16* weight) {
  return *reinterpret_cast<const uint2*>(weight);
}

// Adds `more` to `sums`, and returns the sum of the new values' squares.
__device__ float add_and_square(Four& sums, const Four& more) {
  float squares = 0;
  for (int i = 0; i < 4; ++i) {
    sums.at[i] += more.at[i];
    squares += sums.at[i] * sums.at[i];
  }
  return squares;
}

__device__ Four normalised(const Four& sums, float scale, uint2 weights) {
  const float2 front = widen_pair(weights.x);
  const float2 back = widen_pair(weights.y);
  return {sums.at[0] * scale * front.x, sums.at[1] * scale * front.y, sums.at[2] * scale * back.x,
          sums.at[3] * scale * back.y};
}

}  // namespace
