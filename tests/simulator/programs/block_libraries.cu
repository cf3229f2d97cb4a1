// The libraries that kernels call: CUB's block primitives, cooperative groups, barriers and cuRAND.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cub/block/block_load.cuh>
#include <cub/block/block_radix_sort.cuh>
#include <cub/block/block_scan.cuh>
#include <cub/block/block_store.cuh>
#include <cuda/barrier>
#if __has_include(<curand_kernel.h>)
#include <curand_kernel.h>
#endif

#include "scenario.cuh"

namespace cg = cooperative_groups;

// The items past `n` are undefined, and are scanned all the same.
__global__ void scan_partial_tile(int* y, int n) {
  using Load = cub::BlockLoad<int, 64, 4, cub::BLOCK_LOAD_WARP_TRANSPOSE>;
  using Scan = cub::BlockScan<int, 64>;
  using Store = cub::BlockStore<int, 64, 4, cub::BLOCK_STORE_TRANSPOSE>;
  __shared__ union {
    Load::TempStorage load;
    Scan::TempStorage scan;
    Store::TempStorage store;
  } storage;
  int items[4];
  Load(storage.load).Load(y, items, n);
  __syncthreads();
  Scan(storage.scan).InclusiveSum(items, items);
  __syncthreads();
  Store(storage.store).Store(y, items, n);
}
SCENARIO(block_scan) {
  Array<int> y(201, ones);
  scan_partial_tile<<<1, 64>>>(y, 201);
  for (int i = 0; i < 201; ++i) EXPECT(y.at(i) == i + 1);
}

__global__ void sort_tile(int* y) {
  using Sort = cub::BlockRadixSort<int, 64, 2>;
  __shared__ Sort::TempStorage storage;
  int keys[2] = {y[2 * threadIdx.x], y[2 * threadIdx.x + 1]};
  Sort(storage).Sort(keys);
  y[2 * threadIdx.x] = keys[0];
  y[2 * threadIdx.x + 1] = keys[1];
}
SCENARIO(block_sort) {
  Array<int> y(128, [](int i) { return i * 37 % 128 - 64; });
  sort_tile<<<1, 64>>>(y);
  for (int i = 0; i < 128; ++i) EXPECT(y.at(i) == i - 64);
}

__global__ void rotate_grid(int* y) {
  const cg::grid_group grid = cg::this_grid();
  for (int round = 0; round < 3; ++round) {
    const int value = y[(grid.thread_rank() + 100) % grid.size()];
    grid.sync();
    y[grid.thread_rank()] = value;
    grid.sync();
  }
}
SCENARIO(grid_sync) {
  Array<int> y(12 * 64, indices);
  int* pointer = y;
  void* arguments[] = {static_cast<void*>(&pointer)};
  EXPECT(cudaLaunchCooperativeKernel(rotate_grid, 12, 64, arguments) == cudaSuccess);
  EXPECT(y.at(0) == 300 && y.at(767) == 299);
}

__global__ void reduce_tiles(int* y) {
  const cg::thread_block block = cg::this_thread_block();
  const int value = y[threadIdx.x];
  const int small = cg::reduce(cg::tiled_partition<8>(block), value, cg::plus<int>());
  const int large = cg::reduce(cg::tiled_partition<64>(block), value, cg::plus<int>());
  y[threadIdx.x] = 10000 * small + large;
}
SCENARIO(tiles) {
  Array<int> y(128, indices);
  reduce_tiles<<<1, 128>>>(y);
  EXPECT(y.at(3) == 282016 && y.at(127) == 9886112);
}

__global__ void copy_behind_barrier(int* y) {
  // No constructor runs in shared memory; init() stands in for it.
  using Barrier = cuda::barrier<cuda::thread_scope_block>;
  __shared__ alignas(Barrier) char storage[sizeof(Barrier)];
  auto& barrier = *reinterpret_cast<Barrier*>(storage);
  __shared__ alignas(16) int tile[64];
  if (threadIdx.x == 0) init(&barrier, blockDim.x);
  __syncthreads();
  cuda::memcpy_async(cg::this_thread_block(), tile, y, cuda::aligned_size_t<16>(sizeof tile),
                     barrier);
  barrier.arrive_and_wait();
  y[threadIdx.x] = tile[63 - threadIdx.x];
}
SCENARIO(barrier_object) {
  Array<int> y(64, indices);
  copy_behind_barrier<<<1, 64>>>(y);
  EXPECT(y.at(0) == 63 && y.at(63) == 0);
}

#if __has_include(<curand_kernel.h>)
template <class State>
__global__ void sum_squares_of_normals(float* sum) {
  State state;
  curand_init(7, threadIdx.x, 0, &state);
  for (int i = 0; i < 100; ++i) {
    const float normal = curand_normal(&state);
    atomicAdd(sum, normal * normal / 3200);
  }
}
SCENARIO(random_numbers) {
  Array<float> variances(2, zeros);
  sum_squares_of_normals<curandStatePhilox4_32_10_t><<<1, 32>>>(variances);
  sum_squares_of_normals<curandStateXORWOW_t><<<1, 32>>>(variances + 1);
  for (int i = 0; i < 2; ++i) EXPECT(variances.at(i) > 0.9F && variances.at(i) < 1.1F);  // 4 sigma.
}
#endif

int main(int argc, char** argv) { return run_scenarios(argc, argv); }
