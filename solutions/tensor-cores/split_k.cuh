// The blocks of a cluster share one tile of c, and each takes a part of k. Then each takes a part
// of the tile's columns, and the others write their sums for those into its shared memory.
#pragma once

#include <warpcamp/error.hpp>
#include <warpcamp/lab/gpu.hpp>

#include "ring.cuh"
#include "schedule.cuh"

template <class Tiling>
struct SplitShared {
  Ring<Tiling> ring;
  /// By sender and then by group of columns. A thread's sums go to the thread with the same index.
  float4 inbox[Sums<Tiling::cols>::groups][Tiling::consumers];
};

template <class Tiling>
__device__ void send_sums(const Sums<Tiling::cols>& sums, SplitShared<Tiling>& shared,
                          unsigned each) {
#pragma unroll
  for (int group = 0; group < sums.groups; ++group) {
    float4* place = &shared.inbox[blockIdx.x * each + group % each][threadIdx.x];
    const auto& [a, b, c, d] = sums.at[group];
    *static_cast<float4*>(__cluster_map_shared_rank(place, group / each)) = {a, b, c, d};
  }
}

template <class Tiling>
__device__ void add_and_store(const SplitShared<Tiling>& shared, unsigned each,
                              const Matrix<__half>& c, Corner corner) {
  using Layout = Sums<Tiling::cols>;
  const int row = corner.row + threadIdx.x / warp_size * Outbox::rows + Layout::row_of(0);
  for (unsigned own = 0; own < each; ++own) {
    float4 sum = {};
#pragma unroll 4
    for (unsigned sender = 0; sender < gridDim.x; ++sender) {
      const float4 part = shared.inbox[sender * each + own][threadIdx.x];
      sum = {sum.x + part.x, sum.y + part.y, sum.z + part.z, sum.w + part.w};
    }
    const int col = corner.col + Layout::col_of(blockIdx.x * each + own, 0);
    if (col >= c.cols) return;
    if (row < c.rows) *reinterpret_cast<unsigned*>(c.at(row, col)) = pack_halves(sum.x, sum.y);
    if (row + 8 < c.rows)
      *reinterpret_cast<unsigned*>(c.at(row + 8, col)) = pack_halves(sum.z, sum.w);
  }
}

// A row of the grid is one cluster.
template <class Tiling>
__global__ void __launch_bounds__(Tiling::consumers + warp_size)
    split_kernel(const __grid_constant__ Maps maps, Schedule<Tiling> schedule, Matrix<__half> c) {
  auto& shared = dynamic_shared<SplitShared<Tiling>>();
  __cluster_barrier_arrive_relaxed();
  shared.ring.init(maps);
  const Corner corner = schedule.corner(blockIdx.y);
  const int first = blockIdx.x * schedule.steps / gridDim.x;
  const int steps = (blockIdx.x + 1) * schedule.steps / gridDim.x - first;
  const int warp = warp_index();
  const bool is_consumer = warp < Tiling::consumer_warps;
  Sums<Tiling::cols> sums = {};
  pin(sums);
  if (is_consumer) {
    for (int i = 0; i < steps; ++i) shared.ring.multiply(i, sums, i == 0, warp);
    shared.ring.finish(steps - 1, sums);
  } else if (threadIdx.x == Tiling::consumers) {
    for (int i = 0; i < steps; ++i) shared.ring.fetch(i, maps, corner, (first + i) * panel_cols);
  }
  __syncwarp();

  const unsigned each = sums.groups / gridDim.x;
  __cluster_barrier_wait();  // A block has shared memory only once it has started.
  if (is_consumer) send_sums(sums, shared, each);
  __cluster_barrier_arrive();
  __cluster_barrier_wait();
  if (is_consumer) add_and_store(shared, each, c, corner);
}

/// `parts` is 2, 4 or 8, and no more than the steps along k.
template <class Tiling>
void multiply_in_parts(Matrix<const __half> a, Matrix<const __half> b, Matrix<__half> c,
                       unsigned parts, Gpu& gpu) {
  const Schedule<Tiling> schedule(c.rows, c.cols, a.cols);
  cudaLaunchAttribute cluster{.id = cudaLaunchAttributeClusterDimension};
  cluster.val.clusterDim = {parts, 1, 1};
  const cudaLaunchConfig_t launch{.gridDim = dim3(parts, schedule.tiles()),
                                  .blockDim = Tiling::consumers + warp_size,
                                  .dynamicSmemBytes = sizeof(SplitShared<Tiling>),
                                  .stream = gpu.stream,
                                  .attrs = &cluster,
                                  .numAttrs = 1};
  warpcamp::check(cudaFuncSetAttribute(split_kernel<Tiling>,
                                       cudaFuncAttributeMaxDynamicSharedMemorySize,
                                       sizeof(SplitShared<Tiling>)));
  warpcamp::check(
      cudaLaunchKernelEx(&launch, split_kernel<Tiling>, make_maps<Tiling>(a, b, c), schedule, c));
}
