// Turn round when the frontier is large. An unreached vertex then soon finds a neighbour in it, and
// need not look at the rest of its edges.
#include "host_loop.cuh"
#include "pull.cuh"
#include "push.cuh"

__global__ void __launch_bounds__(block_size)
    push_level(Graph graph, int* levels, int level, Frontier frontier, Queue next) {
  __shared__ BlockQueue found;
  push(graph, levels, level, frontier, found, next);
}

__global__ void __launch_bounds__(block_size)
    pull_level(Graph graph, int* levels, int level, Queue next) {
  __shared__ BlockQueue found;
  pull(graph, levels, level, found, next);
}

void lab::bfs(int vertices, int edges, const int* starts, const int* neighbours, bool undirected,
              int source, int* levels, Gpu& gpu) {
  const Graph graph{vertices, edges, starts, neighbours};
  int edges_left = edges;
  for_each_level(graph, source, levels, gpu, [&](Frontier frontier, int level, Queue next) {
    edges_left -= frontier.size.edges;
    if (undirected && is_pull_cheaper(graph, frontier, edges_left)) {
      pull_level<<<blocks_for(vertices, gpu), block_size, 0, gpu.stream>>>(graph, levels, level,
                                                                           next);
    } else {
      const int blocks = blocks_for(frontier.size.pieces * frontier.lanes(), gpu);
      push_level<<<blocks, block_size, 0, gpu.stream>>>(graph, levels, level, frontier, next);
    }
  });
}
