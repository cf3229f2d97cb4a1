#include <warpcamp/lab/benchmark.hpp>

#include "problem.hpp"

int main(int argc, char** argv) {
  using namespace warpcamp::harness;
  // A pair needs 26 operations, if it is worked out once for both of its bodies.
  const auto workload = [](size_t n) {
    return Workload{.test_case = {.sizes = {n, 1}, .sampled = true},
                    .bytes = 2.0 * 7 * sizeof(float) * n,
                    .flops = 26.0 * n * (n - 1) / 2,
                    .ceiling = Ceiling::fp32};
  };
  // The second has too few bodies to fill a large GPU with a thread for each.
  return run(argc, argv, make_problem<Nbody>(),
             {.goal = workload(65'536), .benchmarks = {workload(131'072), workload(8192)}});
}
