#include <warpcamp/lab/benchmark.hpp>

#include "problem.hpp"

int main(int argc, char** argv) {
  using namespace warpcamp::harness;
  const auto workload = Directives::workload;
  const std::vector suite = {workload(10, 16'384), workload(1, 16'384), workload(10, 6720),
                             workload(3, 10'001),  workload(1, 4096),   workload(20, 3000),
                             workload(100, 1000),  workload(10, 648),   workload(1000, 256),
                             workload(100, 100)};
  return run(argc, argv, make_problem<Directives>(),
             {.goal = workload(10, 6144), .benchmarks = suite});
}
