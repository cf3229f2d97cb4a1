#include <warpcamp/lab/benchmark.hpp>

#include "problem.hpp"

int main(int argc, char** argv) {
  using namespace warpcamp::harness;
  const auto square = [](size_t side) {
    return Workload{.test_case = {{side, side}}, .bytes = 2.0 * sizeof(float) * side * side};
  };
  return run(argc, argv, make_problem<Transpose>(),
             {.goal = square(6144), .benchmarks = {square(16384)}});
}
