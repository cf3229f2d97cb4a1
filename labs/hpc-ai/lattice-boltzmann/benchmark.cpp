#include <warpcamp/lab/benchmark.hpp>

#include "problem.hpp"

int main(int argc, char** argv) {
  using namespace warpcamp::harness;
  // One step reads and writes each cell's nine populations, and reads its kind.
  const auto step = [](size_t side) {
    constexpr double cell_bytes = 2 * d2q9::directions * sizeof(float) + sizeof(d2q9::Cell);
    return Workload{.test_case = {.sizes = {side, side, 1}, .data = LatticeBoltzmann::tunnel},
                    .bytes = cell_bytes * side * side};
  };
  return run(argc, argv, make_problem<LatticeBoltzmann>(),
             {.goal = step(2560), .benchmarks = {step(8192)}});
}
