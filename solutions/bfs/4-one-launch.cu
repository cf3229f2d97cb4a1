// Run all the levels in one cooperative kernel, with a barrier of the whole grid between them. A
// road map has thousands of small levels, and each cost a launch and a round trip to the host.
#include <cooperative_groups.h>

#include <algorithm>

#include <warpcamp/error.hpp>

#include "pull.cuh"
#include "push.cuh"

// While a level reads one size and adds to the next, it clears a third for the level after.
constexpr int size_count = 3;

__global__ void __launch_bounds__(block_size)
    search(Graph graph, bool undirected, int source, int* levels, Edges* pieces, Size* sizes) {
  __shared__ BlockQueue found;
  const cooperative_groups::grid_group grid = cooperative_groups::this_grid();
  const int thread = blockIdx.x * block_size + threadIdx.x;
  for (int vertex = thread; vertex < graph.vertices; vertex += gridDim.x * block_size) {
    levels[vertex] = vertex == source ? 0 : unreached;
  }
  if (thread == 0) {
    sizes[0] = sizes[1] = {};
    Queue{pieces, &sizes[0]}.add(edges_of(graph, source));
  }
  int edges_left = graph.edges;
  for (int level = 1;; ++level) {
    grid.sync();
    const Frontier frontier{pieces, sizes[(level - 1) % size_count]};
    if (frontier.size.pieces == 0) return;
    if (thread == 0) sizes[(level + 1) % size_count] = {};
    pieces = frontier.end();
    const Queue next{pieces, &sizes[level % size_count]};
    edges_left -= frontier.size.edges;
    if (undirected && is_pull_cheaper(graph, frontier, edges_left)) {
      pull(graph, levels, level, found, next);
    } else {
      push(graph, levels, level, frontier, found, next);
    }
  }
}

void lab::bfs(int vertices, int edges, const int* starts, const int* neighbours, bool undirected,
              int source, int* levels, Gpu& gpu) {
  const Graph graph{vertices, edges, starts, neighbours};
  // Blocks can wait for each other only if all of them are on the GPU at once.
  int blocks_per_sm = 0;
  warpcamp::check(
      cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks_per_sm, search, block_size, 0));
  const int blocks =
      std::min(blocks_for(std::max(vertices, edges), gpu), blocks_per_sm * gpu.sm_count);
  cudaLaunchAttribute together{.id = cudaLaunchAttributeCooperative};
  together.val.cooperative = 1;
  const cudaLaunchConfig_t launch{.gridDim = dim3(blocks),
                                  .blockDim = dim3(block_size),
                                  .stream = gpu.stream,
                                  .attrs = &together,
                                  .numAttrs = 1};
  warpcamp::check(cudaLaunchKernelEx(&launch, search, graph, undirected, source, levels,
                                     room_for_frontiers(graph, gpu),
                                     gpu.scratch<Size>(size_count)));
}
