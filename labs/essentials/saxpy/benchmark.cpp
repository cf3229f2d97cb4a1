#include <warpcamp/lab/benchmark.hpp>

#include "problem.hpp"

int main(int argc, char** argv) {
  using namespace warpcamp::harness;
  // x is read; y is read and written.
  const auto workload = [](size_t n) {
    return Workload{.test_case = {{n}}, .bytes = 3.0 * sizeof(float) * n, .flops = 2.0 * n};
  };
  return run(argc, argv, make_problem<Saxpy>(),
             {.goal = workload(1 << 25), .benchmarks = {workload(1 << 28)}});
}
