#pragma once

#include "block_queue.cuh"
#include "levels.cuh"

// Follows every edge of the frontier, and gives `level` to the unreached vertices at their ends.
inline __device__ void push(Graph graph, int* levels, int level, Frontier frontier,
                            BlockQueue& found, Queue next) {
  const int lanes = frontier.lanes();
  for_each_task(frontier.size.pieces * lanes, found, next, [&](int task) {
    const Edges piece = frontier.pieces[task / lanes];
    for (int edge = piece.begin + task % lanes; edge < piece.end; edge += lanes) {
      const int neighbour = graph.neighbours[edge];
      if (claim(levels, neighbour, level)) found.add(edges_of(graph, neighbour), next);
    }
  });
}
