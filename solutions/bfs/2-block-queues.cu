// Give each block a queue of its own in shared memory. The atomics on the frontier's size, which
// all take turns at one address, are then a block's and not a vertex's.
#include "host_loop.cuh"
#include "push.cuh"

__global__ void __launch_bounds__(block_size)
    push_level(Graph graph, int* levels, int level, Frontier frontier, Queue next) {
  __shared__ BlockQueue found;
  push(graph, levels, level, frontier, found, next);
}

void lab::bfs(int vertices, int edges, const int* starts, const int* neighbours,
              bool /*undirected*/, int source, int* levels, Gpu& gpu) {
  const Graph graph{vertices, edges, starts, neighbours};
  for_each_level(graph, source, levels, gpu, [&](Frontier frontier, int level, Queue next) {
    const int blocks = blocks_for(frontier.size.pieces * frontier.lanes(), gpu);
    push_level<<<blocks, block_size, 0, gpu.stream>>>(graph, levels, level, frontier, next);
  });
}
