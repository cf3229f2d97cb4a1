// How a ladder stands beside its peer over all of a lab's shapes.
#pragma once

#include "instructor/bench/bench_results.hpp"

namespace warpcamp {

/// One implementation's speed, as a multiple of the peer's.
struct SuiteRow {
  std::string name;
  int shapes = 0;
  double mean = 0;  ///< geometric, so that twice as fast and half as fast cancel
  double worst = 0;
  std::string worst_workload;
};

/// Those that were timed beside a peer on more than one shape, in the ladder's order.
std::vector<SuiteRow> across_shapes(const std::vector<BenchRow>& rows);

}  // namespace warpcamp
