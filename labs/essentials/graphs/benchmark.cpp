#include <warpcamp/lab/benchmark.hpp>

#include "problem.hpp"

int main(int argc, char** argv) {
  using namespace warpcamp::harness;
  const auto workload = [](size_t n, size_t steps) {
    return Workload{.test_case = {{n, steps}}, .bytes = sizeof(int) * (4.0 * n + steps)};
  };
  const std::vector suite = {workload(4096, 10'000),  workload(4096, 1000),
                             workload(4096, 100),     workload(4096, 10),
                             workload(100, 1000),     workload(1001, 333),
                             workload(1 << 16, 1000), workload(1 << 18, 300),
                             workload(1 << 20, 100),  workload(1 << 22, 100)};
  return run(argc, argv, make_problem<Graphs>(),
             {.goal = workload(4096, 1000), .benchmarks = suite});
}
