#include <warpcamp/lab/benchmark.hpp>

#include "problem.hpp"

int main(int argc, char** argv) {
  using namespace warpcamp::harness;
  const auto workload = [](size_t n) {
    return Workload{.test_case = {{n}}, .bytes = 1.0 * sizeof(float) * n, .flops = 1.0 * n};
  };
  // The second is over in microseconds: it shows what each extra launch costs.
  return run(argc, argv, make_problem<Reduce>(),
             {.goal = workload(1 << 26), .benchmarks = {workload(1 << 28), workload(1 << 20)}});
}
