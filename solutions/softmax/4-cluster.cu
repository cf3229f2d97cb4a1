// Spread a long row over a cluster: blocks that run at the same time and can read each other's
// shared memory. Their registers together hold a whole vocabulary, so it too is read only once.
// needs: sm_90
#include <algorithm>

#include <warpcamp/error.hpp>

#include "held_row.cuh"
#include "short_rows.cuh"
#include "softmax.hpp"
#include "steps/cluster_neighbours.cuh"

constexpr int most_blocks = 8;  // the largest cluster that every such GPU can run
constexpr int wanted_threads = 256;
constexpr int held_in_cluster = 10;  // vectors in a thread's registers

// Every block publishes its result and reads the others'. A block's shared memory goes when it
// ends, so each thread must call cluster_wait() before it returns.
__device__ Partial cluster_merge(Partial of_block, unsigned blocks) {
  __shared__ Partial published;
  if (threadIdx.x == 0) published = of_block;
  cluster_arrive();
  cluster_wait();
  const unsigned lane = threadIdx.x % warp_size;
  const Partial whole = warp_merge(lane < blocks ? *in_block(&published, lane) : Partial::empty());
  cluster_arrive();
  return whole;
}

__global__ void __launch_bounds__(most_threads)
    cluster_kernel(const float* x, float* y, int cols, unsigned blocks) {
  const Row row(x, y, blockIdx.x / blocks, cols);
  const unsigned rank = blockIdx.x % blocks;
  const int first = rank * blockDim.x * held_in_cluster + threadIdx.x;
  const int thread = rank * blockDim.x + threadIdx.x;
  float4 vectors[held_in_cluster];
#pragma unroll
  for (int i = 0; i < held_in_cluster; ++i) vectors[i] = row.load(first + i * blockDim.x);
  float edge = row.load_edge(thread);

  const Partial mine = exponentiate(vectors, edge);
  const Partial whole = cluster_merge(block_merge(mine), blocks);

  const float scale = __expf(mine.maximum - whole.maximum) / whole.sum;
#pragma unroll
  for (int i = 0; i < held_in_cluster; ++i) {
    row.store(first + i * blockDim.x, scaled(vectors[i], scale));
  }
  row.store_edge(thread, edge * scale);
  cluster_wait();
}

void lab::softmax(const float* x, float* y, int rows, int cols, Gpu& gpu) {
  if (try_short_rows(x, y, rows, cols, gpu.stream)) return;
  if (cols <= most_cols_in_block) return softmax_by_blocks(x, y, rows, cols, gpu.stream);
  const int row_threads = threads_for(cols, held_in_cluster);
  const unsigned blocks = std::min(1 + (row_threads - 1) / wanted_threads, most_blocks);
  const int threads = threads_for(1 + (cols - 1) / blocks, held_in_cluster);
  if (threads > most_threads) return softmax_in_two_passes(x, y, rows, cols, gpu.stream);

  // <<<>>> has no place for a cluster's size that is known only at run time.
  cudaLaunchAttribute cluster{.id = cudaLaunchAttributeClusterDimension};
  cluster.val.clusterDim = {blocks, 1, 1};
  const cudaLaunchConfig_t launch{.gridDim = rows * blocks,
                                  .blockDim = threads,
                                  .stream = gpu.stream,
                                  .attrs = &cluster,
                                  .numAttrs = 1};
  warpcamp::check(cudaLaunchKernelEx(&launch, cluster_kernel, x, y, cols, blocks));
}
