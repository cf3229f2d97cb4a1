#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>

#include <algorithm>
#include <cuda/atomic>

#include <warpcamp/error.hpp>

#include "cooperative-groups.hpp"

namespace cg = cooperative_groups;

constexpr int warp_size = 32;
constexpr int block_size = 512;
constexpr int blocks_per_sm = 4;

__device__ float squares_of(float4 v) { return v.x * v.x + v.y * v.y + v.z * v.z + v.w * v.w; }

__device__ float4 scaled(float4 v, float by) { return {v.x * by, v.y * by, v.z * by, v.w * by}; }

// All threads of the block must call this, and all get the sum.
__device__ float block_sum(float value) {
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

__global__ void length_kernel(const float4* x, float* length, size_t vectors, float* partials,
                              unsigned* tickets) {
  const auto grid = cg::this_grid();
  float sum = 0;
  for (size_t i = grid.thread_rank(); i < vectors; i += grid.size()) sum += squares_of(x[i]);
  sum = block_sum(sum);

  // The ticket releases this block's partial sum, and acquires those of all earlier tickets.
  __shared__ bool is_last;
  if (threadIdx.x == 0) {
    partials[blockIdx.x] = sum;
    const cuda::atomic_ref<unsigned, cuda::thread_scope_device> counter(*tickets);
    is_last = counter.fetch_add(1, cuda::memory_order_acq_rel) == gridDim.x - 1;
  }
  cg::this_thread_block().sync();
  if (!is_last) return;

  float total = 0;
  for (unsigned b = threadIdx.x; b < gridDim.x; b += block_size) total += partials[b];
  total = block_sum(total);
  if (threadIdx.x == 0) *length = sqrtf(total);
}

__global__ void scale_kernel(const float4* x, float4* y, const float* length, size_t vectors) {
  const size_t i = cg::this_grid().thread_rank();
  if (i < vectors) y[i] = scaled(x[i], 1 / *length);
}

void lab::cooperative_groups(const float* x, float* y, float* length, size_t n, Gpu& gpu) {
  const auto* x4 = reinterpret_cast<const float4*>(x);
  auto* y4 = reinterpret_cast<float4*>(y);
  const size_t vectors = n / 4;
  const size_t wanted = (vectors + block_size - 1) / block_size;
  const size_t blocks = std::min(wanted, size_t{blocks_per_sm} * gpu.sm_count);

  float* partials = gpu.scratch<float>(blocks);
  unsigned* tickets = gpu.scratch<unsigned>(1);
  warpcamp::check(cudaMemsetAsync(tickets, 0, sizeof *tickets, gpu.stream));
  length_kernel<<<blocks, block_size, 0, gpu.stream>>>(x4, length, vectors, partials, tickets);
  scale_kernel<<<wanted, block_size, 0, gpu.stream>>>(x4, y4, length, vectors);
}
