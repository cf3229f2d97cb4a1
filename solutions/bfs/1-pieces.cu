// Queue edges in place of vertices, in pieces of bounded length, and give each piece several lanes.
// A vertex with a great many neighbours is then the work of many blocks, and not of one thread.
#include "host_loop.cuh"

constexpr int block_size = 256;

__global__ void expand(Graph graph, int* levels, int level, Frontier frontier, Queue next) {
  const int lanes = frontier.lanes();
  const int task = blockIdx.x * block_size + threadIdx.x;
  if (task / lanes >= frontier.size.pieces) return;
  const Edges piece = frontier.pieces[task / lanes];
  for (int edge = piece.begin + task % lanes; edge < piece.end; edge += lanes) {
    const int neighbour = graph.neighbours[edge];
    if (claim(levels, neighbour, level)) next.add(edges_of(graph, neighbour));
  }
}

void lab::bfs(int vertices, int edges, const int* starts, const int* neighbours,
              bool /*undirected*/, int source, int* levels, Gpu& gpu) {
  const Graph graph{vertices, edges, starts, neighbours};
  for_each_level(graph, source, levels, gpu, [&](Frontier frontier, int level, Queue next) {
    const int blocks = (frontier.size.pieces * frontier.lanes() - 1) / block_size + 1;
    expand<<<blocks, block_size, 0, gpu.stream>>>(graph, levels, level, frontier, next);
  });
}
