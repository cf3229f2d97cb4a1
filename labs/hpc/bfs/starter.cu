#include <cuda/atomic>

#include <warpcamp/error.hpp>

#include "bfs.hpp"

using lab::Graph;

constexpr int block_size = 256;
constexpr int unreached = -1;

__global__ void start(int source, int* levels) { levels[source] = 0; }

// TODO: this has a thread for every vertex, and most of them only learn that it is not their turn.
// Keep the frontier in a queue, and launch threads for that alone. About 20 lines in all.
__global__ void sweep(Graph graph, int* levels, int level, int* last_level) {
  const int vertex = blockIdx.x * block_size + threadIdx.x;
  if (vertex >= graph.vertices || levels[vertex] != level - 1) return;
  const int last = graph.starts[vertex + 1];
  for (int edge = graph.starts[vertex]; edge < last; ++edge) {
    const int neighbour = graph.neighbours[edge];
    if (levels[neighbour] == unreached) {
      levels[neighbour] = level;
      *last_level = level;
    }
  }
}

int fetch(const int* on_device, Gpu& gpu) {
  int value = 0;
  warpcamp::check(
      cudaMemcpyAsync(&value, on_device, sizeof value, cudaMemcpyDeviceToHost, gpu.stream));
  warpcamp::check(cudaStreamSynchronize(gpu.stream));
  return value;
}

void lab::bfs(int vertices, int edges, const int* starts, const int* neighbours,
              bool /*undirected*/, int source, int* levels, Gpu& gpu) {
  const Graph graph{vertices, edges, starts, neighbours};
  int* last_level = gpu.scratch<int>(1);
  warpcamp::check(cudaMemsetAsync(last_level, 0, sizeof(int), gpu.stream));
  warpcamp::check(cudaMemsetAsync(levels, unreached, vertices * sizeof(int), gpu.stream));
  start<<<1, 1, 0, gpu.stream>>>(source, levels);
  for (int level = 1;; ++level) {
    const int blocks = (vertices - 1) / block_size + 1;
    sweep<<<blocks, block_size, 0, gpu.stream>>>(graph, levels, level, last_level);
    if (fetch(last_level, gpu) < level) break;
  }
}
