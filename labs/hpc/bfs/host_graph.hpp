// A graph on the host, and the reference's search of it.
#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <vector>

#include "bfs.hpp"

namespace warpcamp::harness::graphs {

inline constexpr int unreached = -1;

/// Owns the arrays of a lab::Graph. Each list of neighbours is sorted.
struct HostGraph {
  std::vector<int> starts;
  std::vector<int> neighbours;

  lab::Graph view() const {
    return {static_cast<int>(starts.size() - 1), starts.back(), starts.data(), neighbours.data()};
  }
};

inline std::span<const int> neighbours_of(const lab::Graph& graph, int vertex) {
  return {graph.neighbours + graph.starts[vertex], graph.neighbours + graph.starts[vertex + 1]};
}

/// The lists must be sorted.
inline bool is_undirected(const lab::Graph& graph) {
  for (int from = 0; from < graph.vertices; ++from) {
    for (const int to : neighbours_of(graph, from)) {
      if (!std::ranges::binary_search(neighbours_of(graph, to), from)) return false;
    }
  }
  return true;
}

inline std::vector<int> search(const lab::Graph& graph, int source) {
  std::vector<int> levels(graph.vertices, unreached);
  std::vector<int> queue = {source};
  levels[source] = 0;
  for (std::size_t head = 0; head < queue.size(); ++head) {
    const int from = queue[head];
    for (const int to : neighbours_of(graph, from)) {
      if (levels[to] != unreached) continue;
      levels[to] = levels[from] + 1;
      queue.push_back(to);
    }
  }
  return levels;
}

}  // namespace warpcamp::harness::graphs
