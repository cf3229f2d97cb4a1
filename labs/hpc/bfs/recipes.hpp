// The cases' graphs. A recipe knows its sizes at once, and is only built for a case that runs.
#pragma once

#include <algorithm>
#include <atomic>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <numeric>
#include <string_view>
#include <vector>

#include <warpcamp/lab/parallel.hpp>
#include <warpcamp/lab/random.hpp>

#include "host_graph.hpp"

namespace warpcamp::harness::graphs {

inline constexpr const char* no_edges = "no edges";
inline constexpr const char* chain = "chain";
inline constexpr const char* grid = "grid";    ///< of a square number of vertices
inline constexpr const char* mesh = "mesh";    ///< of a cubic number
inline constexpr const char* roads = "roads";  ///< of a square number
inline constexpr const char* star = "star";
inline constexpr const char* uniform = "uniform";
inline constexpr const char* dense = "dense";
inline constexpr const char* sparse_arrows = "sparse, directed";
inline constexpr const char* power_law = "power-law";      ///< of a power of two
inline constexpr const char* web = "power-law, directed";  ///< of a power of two

struct Link {
  int from;
  int to;
};

struct Recipe {
  int vertices;
  int source;
  std::size_t links;
  std::function<Link(std::size_t index)> link;
  bool undirected = true;  ///< Each link is then two edges.

  std::size_t edges() const { return undirected ? 2 * links : links; }
};

/// A line, square or cube of vertices, each linked to the next along every axis.
inline Recipe lattice(int vertices, int dimensions) {
  const std::size_t side = std::lround(std::pow(vertices, 1.0 / dimensions));
  const std::size_t per_axis = vertices / side * (side - 1);
  const auto link = [=](std::size_t index) {
    std::size_t stride = 1;
    for (; index >= per_axis; index -= per_axis) stride *= side;
    const std::size_t from = index + index / (stride * (side - 1)) * stride;
    return Link{static_cast<int>(from), static_cast<int>(from + stride)};
  };
  return {vertices, 0, dimensions * per_axis, link};
}

/// A square of crossings, each with a street to the north or to the west, and a third of them with
/// both. As on a road map, a vertex has 2.8 neighbours, and the way between two is seldom straight.
inline Recipe road_map(int vertices, Random& random) {
  const auto side = static_cast<int>(std::lround(std::sqrt(vertices)));
  const std::size_t tree = vertices - 1;
  const auto link = [=, coin = random.integers(0, 1),
                     crossing = random.integers(1, vertices - 1)](std::size_t index) {
    const bool is_second = index >= tree;
    const int from = is_second ? crossing(index) : static_cast<int>(index + 1);
    const bool is_north = from % side == 0 || (from > side && (coin(from) == 1) != is_second);
    return Link{from, from - (is_north ? side : 1)};
  };
  return {vertices, side / 2 * (side + 1), tree + tree * 2 / 5, link};
}

/// Vertex 0 leads to half of the others, and each of those to one more, which is lost if it is.
inline Recipe one_hub(int vertices) {
  const auto link = [rays = vertices / 2](std::size_t index) {
    const auto to = static_cast<int>(index + 1);
    return Link{std::max(to - rays, 0), to};
  };
  return {vertices, 0, static_cast<std::size_t>(vertices - 1), link, false};
}

/// Both ends of every link are drawn at random.
inline Recipe random_links(int vertices, std::size_t per_vertex, bool undirected, Random& random) {
  const auto link = [end = random.integers(0, vertices - 1)](std::size_t index) {
    return Link{end(2 * index), end(2 * index + 1)};
  };
  return {vertices, link(0).from, per_vertex * vertices, link, undirected};
}

/// R-MAT (Chakrabarti, Zhan and Faloutsos, 2004), with Graph500's 16 links for each vertex. A link
/// falls in the quarters of the matrix with chances of 57, 19, 19 and 5 in 100, and so on within
/// that quarter. A few vertices get a great many links, and about a third get none.
inline Recipe kronecker(int vertices, bool undirected, Random& random) {
  const int scale = std::countr_zero(static_cast<unsigned>(vertices));
  // Vertices are renamed, or those with the most links would be next to each other in memory.
  const auto renamed = [=, offset = random.integer(0, vertices - 1)](std::uint32_t vertex) {
    for (int round = 0; round < 2; ++round) {
      vertex = (vertex * 2'654'435'761 + offset) & (vertices - 1);
      vertex ^= vertex >> (scale / 2 + 1);
    }
    return static_cast<int>(vertex);
  };
  const auto link = [=, bits = random.bits()](std::size_t index) {
    std::uint32_t from = 0;
    std::uint32_t to = 0;
    std::uint64_t word = 0;
    for (int bit = 0; bit < scale; ++bit, word >>= 16) {
      if (bit % 4 == 0) word = bits(8 * index + bit / 4);
      const std::uint64_t draw = (word & 0xffff) * 100 >> 16;
      from = 2 * from + (draw >= 57 + 19 ? 1 : 0);
      to = 2 * to + (draw - 57 < 19 || draw >= 57 + 19 + 19 ? 1 : 0);
    }
    return Link{renamed(from), renamed(to)};
  };
  // With a third of its bits set, the source has some dozens of links: it is no hub, nor alone.
  return {vertices, renamed((1 << scale / 3) - 1), std::size_t{16} * vertices, link, undirected};
}

inline Recipe recipe_for(std::string_view kind, int vertices, Random& random) {
  if (kind == no_edges) return random_links(vertices, 0, true, random);
  if (kind == chain) return lattice(vertices, 1);
  if (kind == grid) return lattice(vertices, 2);
  if (kind == mesh) return lattice(vertices, 3);
  if (kind == roads) return road_map(vertices, random);
  if (kind == star) return one_hub(vertices);
  if (kind == uniform) return random_links(vertices, 8, true, random);
  if (kind == dense) return random_links(vertices, 100, true, random);
  if (kind == sparse_arrows) return random_links(vertices, 3, false, random);
  return kronecker(vertices, kind == power_law, random);
}

inline HostGraph build(const Recipe& recipe) {
  std::vector<Link> links(recipe.links);
  in_parallel(links.size(), [&](std::size_t first, std::size_t last) {
    for (std::size_t i = first; i < last; ++i) links[i] = recipe.link(i);
  });
  const auto for_each_edge = [&](const auto& visit) {
    in_parallel(links.size(), [&](std::size_t first, std::size_t last) {
      for (std::size_t i = first; i < last; ++i) {
        visit(links[i].from, links[i].to);
        if (recipe.undirected) visit(links[i].to, links[i].from);
      }
    });
  };
  HostGraph graph{std::vector<int>(recipe.vertices + 1), std::vector<int>(recipe.edges())};
  std::vector<int>& starts = graph.starts;
  for_each_edge([&](int from, int) { ++std::atomic_ref(starts[from]); });
  // These are the lists' ends. Filling each list from its end leaves its start.
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  for_each_edge([&](int from, int to) { graph.neighbours[--std::atomic_ref(starts[from])] = to; });
  // The threads' order must not show, or a seed would not replay the case.
  const auto sort_lists = [&, all = graph.neighbours.begin()](std::size_t first, std::size_t last) {
    for (std::size_t v = first; v < last; ++v) std::sort(all + starts[v], all + starts[v + 1]);
  };
  in_parallel(recipe.vertices, sort_lists, 1 << 14);
  return graph;
}

}  // namespace warpcamp::harness::graphs
