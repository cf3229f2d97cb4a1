// Spread a long row over a cluster: blocks that run at the same time and can read each other's
// shared memory. Their registers together hold a whole vocabulary, so it too is read only once.
// needs: sm_90
#include <algorithm>

#include "held_row.cuh"
#include "short_rows.cuh"
#include "softmax.hpp"

constexpr int most_blocks = 8;  // the largest cluster that every such GPU can run
constexpr int wanted_threads = 256;
constexpr int held_in_cluster = 10;  // vectors in a thread's registers

// The two halves of a barrier for the whole cluster. It orders memory as __syncthreads() does.
__device__ void cluster_arrive() { asm volatile("barrier.cluster.arrive;" ::: "memory"); }
__device__ void cluster_wait() { asm volatile("barrier.cluster.wait;" ::: "memory"); }

// The address of the same shared variable in another block of the cluster.
__device__ const Partial* in_block(const Partial* shared, unsigned rank) {
  const Partial* remote = nullptr;
  asm("mapa.u64 %0, %1, %2;" : "=l"(remote) : "l"(shared), "r"(rank));
  return remote;
}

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
  softmax_of_held_row<held_in_cluster>(
      Row(x, y, blockIdx.x / blocks, cols), blockIdx.x % blocks,
      [=](Partial mine) { return cluster_merge(block_merge(mine), blocks); });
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
  cudaLaunchKernelEx(&launch, cluster_kernel, x, y, cols, blocks);
}
