#include <cuda/atomic>

#include <warpcamp/error.hpp>

#include "bfs.hpp"

using lab::Graph;

constexpr int block_size = 256;
constexpr int unreached = -1;

// Gives an unreached vertex its level. Of all the threads that try, just one is told that it did.
__device__ bool claim(int* levels, int vertex, int level) {
  const cuda::atomic_ref<int, cuda::thread_scope_device> slot(levels[vertex]);
  // Most edges lead to a vertex that has its level, and a load costs less than an exchange.
  int seen = slot.load(cuda::memory_order_relaxed);
  return seen == unreached && slot.compare_exchange_strong(seen, level, cuda::memory_order_relaxed);
}

__global__ void start(int source, int* levels, int* queue, int* tail) {
  levels[source] = 0;
  queue[0] = source;
  *tail = 1;
}

// The frontier is the queue from `begin` up to `end`. The vertices that it finds get `level`.
__global__ void expand(Graph graph, int* levels, int level, int* queue, int begin, int end,
                       int* tail) {
  const int place = begin + blockIdx.x * block_size + threadIdx.x;
  if (place >= end) return;
  const int vertex = queue[place];
  const int last = graph.starts[vertex + 1];
  for (int edge = graph.starts[vertex]; edge < last; ++edge) {
    const int neighbour = graph.neighbours[edge];
    if (claim(levels, neighbour, level)) queue[atomicAdd(tail, 1)] = neighbour;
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
  int* queue = gpu.scratch<int>(vertices);  // No vertex joins it twice.
  int* tail = gpu.scratch<int>(1);
  warpcamp::check(cudaMemsetAsync(levels, unreached, vertices * sizeof(int), gpu.stream));
  start<<<1, 1, 0, gpu.stream>>>(source, levels, queue, tail);
  for (int level = 1, begin = 0, end = 1; begin < end; ++level) {
    const int blocks = (end - begin - 1) / block_size + 1;
    expand<<<blocks, block_size, 0, gpu.stream>>>(graph, levels, level, queue, begin, end, tail);
    begin = end;
    end = fetch(tail, gpu);
  }
}
