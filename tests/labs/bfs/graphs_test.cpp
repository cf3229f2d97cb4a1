// The generated graphs are what their names say.
#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <string>

#include "hpc/bfs/recipes.hpp"

namespace warpcamp::test {

namespace graphs = harness::graphs;

TEST_CASE("a level of a lattice is the sum of the coordinates") {
  constexpr int side = 5;
  const auto [vertices, dimensions] = GENERATE(table<int, int>({{5, 1}, {25, 2}, {125, 3}}));
  const graphs::HostGraph graph = graphs::build(graphs::lattice(vertices, dimensions));
  const std::vector levels = graphs::search(graph.view(), 0);
  for (int v = 0; v < vertices; ++v)
    CHECK(levels[v] == v % side + v / side % side + v / side / side);
}

TEST_CASE("a recipe's graph has the edges and the symmetry that it promises, and a good source") {
  using namespace graphs;
  const std::string kind =
      GENERATE(chain, grid, mesh, roads, star, uniform, sparse_arrows, power_law, web);
  CAPTURE(kind);
  constexpr int vertices = 4096;  // a square, a cube and a power of two
  harness::Random random(7);
  const Recipe recipe = recipe_for(kind, vertices, random);
  const HostGraph graph = build(recipe);
  CHECK(graph.starts.front() == 0);
  CHECK(graph.starts.back() == static_cast<int>(recipe.edges()));
  CHECK(std::ranges::min(graph.neighbours) >= 0);
  REQUIRE(std::ranges::max(graph.neighbours) < vertices);
  CHECK(is_undirected(graph.view()) == recipe.undirected);
  CHECK(std::ranges::count(search(graph.view(), recipe.source), unreached) < vertices / 2);
}

TEST_CASE("a power-law graph has hubs, and a uniform one has none") {
  const auto longest_list = [](const char* kind) {
    harness::Random random(7);
    const graphs::HostGraph graph = graphs::build(graphs::recipe_for(kind, 4096, random));
    std::size_t longest = 0;
    for (int v = 0; v < 4096; ++v) {
      longest = std::max(longest, graphs::neighbours_of(graph.view(), v).size());
    }
    return longest;
  };
  // Each of 12 bits of an end is 0 with a chance of 0.76, so one vertex has about 4,870 edges.
  CHECK(longest_list(graphs::power_law) > 4500);
  CHECK(longest_list(graphs::uniform) < 50);
}

}  // namespace warpcamp::test
