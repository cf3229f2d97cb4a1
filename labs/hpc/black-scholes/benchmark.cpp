#include <warpcamp/lab/benchmark.hpp>

#include "problem.hpp"

int main(int argc, char** argv) {
  using namespace warpcamp::harness;
  // Only a path's own arithmetic is counted: two multiply-adds, an exponential, a maximum and a
  // sum. Most of the time goes into making its draw, so the share of the ceiling is small.
  const auto workload = [](size_t n, size_t paths) {
    return Workload{.test_case = {{n, paths}},
                    .bytes = 1.0 * n * (sizeof(lab::Option) + 3 * sizeof(float)),
                    .flops = 7.0 * n * paths,
                    .ceiling = Ceiling::fp32};
  };
  const std::vector suite = {workload(8192, 1 << 17), workload(1 << 20, 256),
                             workload(100'000, 1000), workload(10'000, 10'000),
                             workload(1000, 100'000), workload(1000, 1000),
                             workload(256, 1 << 18),  workload(100, 10'000),
                             workload(16, 1 << 20),   workload(1, 1 << 22)};
  return run(argc, argv, make_problem<BlackScholes>(),
             {.goal = workload(4096, 1 << 16), .benchmarks = suite});
}
