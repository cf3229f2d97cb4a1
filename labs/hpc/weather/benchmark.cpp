#include <warpcamp/lab/benchmark.hpp>

#include "problem.hpp"

int main(int argc, char** argv) {
  using namespace warpcamp::harness;
  // Only one read and one write of the state are compulsory, however many stages there are.
  const auto workload = [](size_t nx) {
    const size_t nz = nx / 2;
    return Workload{.test_case = {{nx, nz, 2}}, .bytes = 2.0 * 4 * sizeof(double) * nx * nz};
  };
  // Where fp64 is slow, arithmetic is what limits the solution. In each of a step's six stages it
  // spends about 190 instructions on a cell, most of them in pow. Each counts as a multiply-add.
  Workload goal = workload(2048);
  goal.flops = 2.0 * 190 * 6 * 2048 * 1024 * 2;
  goal.ceiling = Ceiling::fp64;
  const std::vector suite = {workload(4096), workload(1600), workload(1024), workload(800),
                             workload(512),  workload(400),  workload(250),  workload(200),
                             workload(100),  workload(64)};
  return run(argc, argv, make_problem<Weather>(), {.goal = goal, .benchmarks = suite});
}
