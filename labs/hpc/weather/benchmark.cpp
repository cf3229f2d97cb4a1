#include <warpcamp/lab/benchmark.hpp>

#include "problem.hpp"

int main(int argc, char** argv) {
  using namespace warpcamp::harness;
  // Only one read and one write of the state are compulsory, however many stages there are.
  const auto workload = [](size_t nx) {
    const size_t nz = nx / 2;
    return Workload{.test_case = {{nx, nz, 2}}, .bytes = 2.0 * 4 * sizeof(double) * nx * nz};
  };
  return run(argc, argv, make_problem<Weather>(),
             {.goal = workload(2048), .benchmarks = {workload(4096)}});
}
