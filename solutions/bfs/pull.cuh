// A level of an undirected graph, from the other side (Beamer, Asanovic and Patterson, 2012).
#pragma once

#include "block_queue.cuh"
#include "levels.cuh"

// A push follows all the frontier's edges. A pull looks at every vertex, and at a small part of the
// `edges_left`, which are those of the unreached ones.
inline __host__ __device__ bool is_pull_cheaper(Graph graph, Frontier frontier, int edges_left) {
  return frontier.size.edges > (graph.vertices + edges_left) / 12;
}

// Gives `level` to each unreached vertex that has a neighbour in the level before.
inline __device__ void pull(Graph graph, int* levels, int level, BlockQueue& found, Queue next) {
  const auto level_of = [&](int vertex) {
    return LevelRef(levels[vertex]).load(cuda::memory_order_relaxed);
  };
  for_each_task(graph.vertices, found, next, [&](int vertex) {
    if (level_of(vertex) != unreached) return;
    const Edges list = edges_of(graph, vertex);
    int edge = list.begin;
    // A neighbour may be getting its level meanwhile. That is not level - 1, before or after.
    while (edge < list.end && level_of(graph.neighbours[edge]) != level - 1) ++edge;
    if (edge == list.end) return;
    LevelRef(levels[vertex]).store(level, cuda::memory_order_relaxed);
    found.add(list, next);
  });
}
