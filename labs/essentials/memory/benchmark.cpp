#include <warpcamp/lab/benchmark.hpp>

#include "problem.hpp"

int main(int argc, char** argv) {
  using namespace warpcamp::harness;
  // Two arrays cross the link to the device, and one comes back.
  const Workload round_trip{.test_case = {{1 << 24}},
                            .bytes = 3.0 * sizeof(float) * (1 << 24),
                            .ceiling = Ceiling::upload};
  return run(argc, argv, make_problem<HostSum>(), {.goal = round_trip, .benchmarks = {round_trip}});
}
