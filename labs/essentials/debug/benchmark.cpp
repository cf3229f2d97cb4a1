#include <warpcamp/lab/benchmark.hpp>

#include "problem.hpp"

int main(int argc, char** argv) {
  using namespace warpcamp::harness;
  // Only in and out count. What two kernels pass between them, one kernel need not store.
  const auto workload = [](size_t n) {
    return Workload{.test_case = {{n}}, .bytes = 2.0 * sizeof(float) * n};
  };
  return run(argc, argv, make_problem<SmoothTwice>(),
             {.goal = workload(1 << 25), .benchmarks = {workload(1 << 26)}});
}
