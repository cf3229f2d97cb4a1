#include <warpcamp/lab/benchmark.hpp>

#include "problem.hpp"

int main(int argc, char** argv) {
  using namespace warpcamp::harness;
  // However many sweeps there are, only one read and one write of the grid are compulsory.
  const auto workload = [](size_t side, size_t sweeps) {
    const double cells = 1.0 * side * side;
    return Workload{.test_case = {{side, side, sweeps}},
                    .bytes = 2 * sizeof(double) * cells,
                    .flops = 5 * cells * sweeps};
  };
  return run(argc, argv, make_problem<Jacobi>(),
             {.goal = workload(6144, 1), .benchmarks = {workload(16384, 4), workload(16384, 1)}});
}
