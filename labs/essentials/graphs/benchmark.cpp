#include <warpcamp/lab/benchmark.hpp>

#include "problem.hpp"

int main(int argc, char** argv) {
  using namespace warpcamp::harness;
  const auto workload = [](size_t n, size_t steps) {
    return Workload{.test_case = {{n, steps}}, .bytes = sizeof(int) * (4.0 * n + steps)};
  };
  return run(argc, argv, make_problem<Graphs>(),
             {.goal = workload(4096, 1000), .benchmarks = {workload(4096, 10'000)}});
}
