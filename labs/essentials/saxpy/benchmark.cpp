#include <warpcamp/lab/benchmark.hpp>

#include "problem.hpp"

int main(int argc, char** argv) {
  using namespace warpcamp::harness;
  // x is read; y is read and written.
  const auto workload = [](size_t n) {
    return Workload{.test_case = {{n}}, .bytes = 3.0 * sizeof(float) * n, .flops = 2.0 * n};
  };
  const std::vector suite = {workload(1 << 28), workload(100'000'000), workload(1 << 26),
                             workload(1 << 24), workload(5'000'011),   workload(1 << 20),
                             workload(300'007), workload(1 << 16),     workload(10'000),
                             workload(1000)};
  return run(argc, argv, make_problem<Saxpy>(), {.goal = workload(1 << 25), .benchmarks = suite});
}
