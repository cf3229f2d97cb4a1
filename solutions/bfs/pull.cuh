// A level of an undirected graph, from the other side (Beamer, Asanovic and Patterson, 2012).
#pragma once

#include "block_queue.cuh"
#include "levels.cuh"

// A push follows all the frontier's edges. A pull looks at every vertex, and at a small part of the
// `edges_left`, which are those of the unreached ones.
inline __host__ __device__ bool is_pull_cheaper(Graph graph, Frontier frontier, int edges_left) {
  return frontier.size.edges > (graph.vertices + edges_left) / 4;
}

// Gives `level` to each unreached vertex that has a neighbour in the level before.
inline __device__ void pull(Graph graph, int* levels, int level, BlockQueue& found, Queue next) {
  for_each_task(graph.vertices, found, next, [&](int vertex) {
    if (load_relaxed(&levels[vertex]) != unreached) return;
    const Edges list = edges_of(graph, vertex);
    int edge = list.begin;
    // A neighbour may be getting its level meanwhile. That is not level - 1, before or after.
    while (edge < list.end && load_relaxed(&levels[graph.neighbours[edge]]) != level - 1) ++edge;
    if (edge == list.end) return;
    store_relaxed(&levels[vertex], level);
    found.add(list, next);
  });
}
