// Kernels are compiled for a few tilings, and one of those is picked when the shape is known.
#pragma once

#include <algorithm>

/// Calls `run` with the option, an empty object of its own type, whose `cost` is the least.
void run_cheapest(auto cost, auto run, auto... options) {
  const double least = std::min({cost(options)...});
  ((cost(options) == least && (run(options), true)) || ...);
}
