// Sums of a vector, of a block and of a whole grid, and the launch that the last needs.
#pragma once

#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>

#include <algorithm>

#include <warpcamp/error.hpp>

#include "cooperative-groups.hpp"

namespace cg = cooperative_groups;

constexpr int warp_size = 32;
constexpr int block_size = 512;

inline __device__ float squares_of(float4 v) {
  return v.x * v.x + v.y * v.y + v.z * v.z + v.w * v.w;
}

inline __device__ float4 scaled(float4 v, float by) {
  return {v.x * by, v.y * by, v.z * by, v.w * by};
}

// All threads of the block must call this, and all get the sum.
inline __device__ float block_sum(float value) {
  __shared__ float of_warps[block_size / warp_size];
  const auto block = cg::this_thread_block();
  const auto warp = cg::tiled_partition<warp_size>(block);
  const unsigned lane = warp.thread_rank();
  value = cg::reduce(warp, value, cg::plus<float>());
  block.sync();  // An earlier call may still be reading of_warps.
  if (lane == 0) of_warps[warp.meta_group_rank()] = value;
  block.sync();
  return cg::reduce(warp, lane < warp.meta_group_size() ? of_warps[lane] : 0, cg::plus<float>());
}

// All threads of the grid must call this, once, and all get the sum. Every block adds the same
// partial sums in the same order, so all get the same bits.
inline __device__ float grid_sum(float value, float* partials) {
  value = block_sum(value);
  if (threadIdx.x == 0) partials[blockIdx.x] = value;
  cg::this_grid().sync();
  float total = 0;
  for (unsigned b = threadIdx.x; b < gridDim.x; b += block_size) total += partials[b];
  return block_sum(total);
}

using Kernel = void(const float4* x, float4* y, float* length, size_t vectors, float* partials);

// A thread for each vector, but no more blocks than can run at once: they wait for each other.
inline size_t blocks_for(Kernel* kernel, size_t vectors, const Gpu& gpu) {
  int per_sm = 0;
  warpcamp::check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&per_sm, kernel, block_size, 0));
  const size_t resident = static_cast<size_t>(per_sm) * gpu.sm_count;
  return std::min((vectors + block_size - 1) / block_size, resident);
}

inline void launch_together(Kernel* kernel, size_t blocks, const float* x, float* y, float* length,
                            size_t vectors, Gpu& gpu) {
  float* partials = gpu.scratch<float>(blocks);
  // NOLINTNEXTLINE(bugprone-multi-level-implicit-pointer-conversion): CUDA wants their addresses.
  void* arguments[] = {&x, &y, &length, &vectors, &partials};
  warpcamp::check(
      cudaLaunchCooperativeKernel(kernel, blocks, block_size, arguments, 0, gpu.stream));
}
