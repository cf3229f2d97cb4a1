#include <warpcamp/lab/benchmark.hpp>

#include "problem.hpp"

int main(int argc, char** argv) {
  using namespace warpcamp::harness;
  const auto workload = [](size_t n) {
    return Workload{.test_case = {{n}}, .bytes = 2.0 * sizeof(unsigned) * n};
  };
  return run(argc, argv, make_problem<Scan>(),
             {.goal = workload(1 << 25), .benchmarks = {workload(1 << 28)}});
}
