#include <warpcamp/lab/benchmark.hpp>

#include "problem.hpp"

int main(int argc, char** argv) {
  using namespace warpcamp::harness;
  const auto half_kept = [](size_t n) {
    return Workload{.test_case = {{n}, Scale::large}, .bytes = 1.5 * sizeof(int) * n};
  };
  return run(argc, argv, make_problem<Compact>(),
             {.goal = half_kept(1 << 25), .benchmarks = {half_kept(1 << 28)}});
}
