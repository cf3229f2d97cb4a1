// What a search's levels say: about the graph if they are right, and about the code if not.
#pragma once

#include <algorithm>
#include <span>
#include <string>
#include <vector>

#include <warpcamp/lab/plot.hpp>
#include <warpcamp/lab/review.hpp>

#include "host_graph.hpp"

namespace warpcamp::harness::graphs {

using Levels = std::span<const int>;

/// The levels must be right.
inline void report_frontiers(Review& review, const lab::Graph& graph, Levels levels) {
  const int depth = std::ranges::max(levels);
  Curve frontiers{.y = std::vector<double>(depth + 1)};
  for (int level = 0; level <= depth; ++level) frontiers.x.push_back(level);
  for (const int level : levels) {
    if (level != unreached) ++frontiers.y[level];
  }
  review.report("edges", graph.edges);
  review.report("reached",
                static_cast<double>(graph.vertices - std::ranges::count(levels, unreached)));
  review.report("depth", depth);
  review.draw("frontiers", line_chart({frontiers}, {.x = "level", .y = "vertices"}));
}

inline void explain(Review& review, Levels levels, Levels right) {
  const auto each = [&](const auto& holds) { return std::ranges::equal(levels, right, holds); };
  const int last = std::ranges::max(levels);
  if (each([](int got, int level) { return got == level || level == unreached; })) {
    review.observe("Only vertices to which no path leads are wrong. Their level should be -1.");
  } else if (each([](int got, int level) { return got == (level < 0 ? level : level + 1); })) {
    review.advise("Every level is one too high. The source's own is 0.");
  } else if (last >= 0 &&
             each([=](int got, int level) { return got == (level > last ? unreached : level); })) {
    review.observe("The levels up to " + std::to_string(last) +
                   " are right, and the search went no further.");
  } else if (each([](int got, int level) {
               return got == unreached || (level >= 0 && got >= level);
             })) {
    review.observe("No level is too low, but some vertices were found late, or never.");
  }
}

}  // namespace warpcamp::harness::graphs
