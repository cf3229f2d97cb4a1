#include <warpcamp/lab/benchmark.hpp>

#include "problem.hpp"

int main(int argc, char** argv) {
  using namespace warpcamp::harness;
  // Real numbers: a GPU draws less power on small integers, and may then run faster.
  const auto workload = [](size_t m, size_t n, size_t k) {
    return Workload{.test_case = {.sizes = {m, n, k}, .data = Sgemm::real_numbers, .sampled = true},
                    .bytes = 1.0 * sizeof(float) * (m * k + k * n + m * n),
                    .flops = 2.0 * m * n * k,
                    .ceiling = Ceiling::fp32};
  };
  // In the second, no side is a multiple of a tile and no row is aligned for vectors.
  return run(argc, argv, make_problem<Sgemm>(),
             {.goal = workload(4096, 4096, 1024),
              .benchmarks = {workload(4096, 4096, 4096), workload(4001, 3001, 1001)}});
}
