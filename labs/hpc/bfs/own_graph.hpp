// A graph from the user's Matrix Market file. An entry in row i and column j is an edge from vertex
// i to vertex j, whatever its value.
#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <string>
#include <utility>

#include <warpcamp/lab/case.hpp>

#include "../spmv/matrix_market.hpp"
#include "host_graph.hpp"

namespace warpcamp::harness::graphs {

struct OwnGraph {
  HostGraph graph;
  bool undirected;
  int source;
};

inline Case read_case(const std::string& path, int source) {
  SparseMatrix matrix = read_matrix_market(path);
  const std::string rows = std::to_string(matrix.rows);
  if (matrix.rows != matrix.cols) {
    throw BadInput(path + " is " + rows + " by " + std::to_string(matrix.cols) +
                   ". A graph's matrix is square, with a row and a column for each vertex.");
  }
  if (source >= matrix.rows) {
    throw BadInput(path + " has no vertex " + std::to_string(source) + " to be the source. Its " +
                   rows + " vertices are counted from 0.");
  }
  HostGraph graph{std::move(matrix.row_starts), std::move(matrix.columns)};
  const lab::Graph view = graph.view();
  const bool undirected = is_undirected(view);
  const int depth = std::ranges::max(search(view, source));

  // To the simulator, starting a level is about as much work as a thousand edges.
  const std::size_t work = std::size_t{1000} * depth + view.vertices + view.edges;
  Case test_case{.sizes = {static_cast<std::size_t>(view.vertices)},
                 .seconds = 300,
                 .content = std::make_shared<const OwnGraph>(std::move(graph), undirected, source),
                 .checks_only_bounds = work > 1'000'000};
  if (work > 20'000'000) {
    test_case.needs_gpu = "has " + rows + " vertices, " + std::to_string(view.edges) +
                          " edges and a depth of " + std::to_string(depth) +
                          ". The simulator takes 20 million vertices and edges together, less a "
                          "thousand for each level. Use a GPU.";
  }
  return test_case;
}

}  // namespace warpcamp::harness::graphs
