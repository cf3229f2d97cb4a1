#pragma once

#include <warpcamp/lab/gpu.hpp>

namespace lab {

/// A graph in compressed sparse rows. An edge leads from vertex v to neighbours[k], for each k from
/// starts[v] up to, but not including, starts[v + 1]. A list may be empty, may name a vertex
/// several times, and may name v itself.
struct Graph {
  int vertices;       ///< from 1 to a billion
  int edges;          ///< starts[vertices]: from 0 to a billion
  const int* starts;  ///< vertices + 1 of them
  const int* neighbours;
};

/// Sets levels[v] to the fewest edges on a path from `source` to v, or to -1 if there is no path.
/// The first four arguments are a Graph. If `undirected` is true, the reverse of each of its edges
/// is an edge too.
///
/// All are device pointers. `levels` has an element for each vertex, and starts out holding
/// garbage. The function may wait for the device.
void bfs(int vertices, int edges, const int* starts, const int* neighbours, bool undirected,
         int source, int* levels, Gpu& gpu);

}  // namespace lab
