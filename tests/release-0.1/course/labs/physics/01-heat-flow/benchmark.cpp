#include <warpcamp/lab/benchmark.hpp>

#include "problem.hpp"

int main(int argc, char** argv) {
  using namespace warpcamp::harness;
  // Each element is used twice, but has to come from memory only once.
  const auto workload = [](size_t n) {
    return Workload{.test_case = {{n}}, .bytes = 2.0 * sizeof(float) * n, .flops = 1.0 * n};
  };
  return run(argc, argv, make_problem<Definition>(),
             {.goal = workload(1 << 25), .benchmarks = {workload(1 << 28)}});
}
