// The host's loop over the levels.
#pragma once

#include <warpcamp/error.hpp>

#include "levels.cuh"
#include "pieces.cuh"

static __global__ void start(Graph graph, int source, int* levels, Queue first) {
  levels[source] = 0;
  *first.size = {};
  first.add(edges_of(graph, source));
}

// Calls `launch(frontier, level, next)` for each level from 1, until one finds nothing new.
void for_each_level(Graph graph, int source, int* levels, Gpu& gpu, auto launch) {
  Queue next{room_for_frontiers(graph, gpu), gpu.scratch<Size>(1)};
  warpcamp::check(cudaMemsetAsync(levels, unreached, graph.vertices * sizeof(int), gpu.stream));
  start<<<1, 1, 0, gpu.stream>>>(graph, source, levels, next);
  for (int level = 1;; ++level) {
    Frontier frontier{.pieces = next.pieces};
    warpcamp::check(cudaMemcpyAsync(&frontier.size, next.size, sizeof(Size), cudaMemcpyDeviceToHost,
                                    gpu.stream));
    warpcamp::check(cudaStreamSynchronize(gpu.stream));
    if (frontier.size.pieces == 0) return;
    warpcamp::check(cudaMemsetAsync(next.size, 0, sizeof(Size), gpu.stream));
    next.pieces = frontier.end();
    launch(frontier, level, next);
  }
}
