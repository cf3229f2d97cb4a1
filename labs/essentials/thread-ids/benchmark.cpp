#include <warpcamp/lab/benchmark.hpp>

#include "problem.hpp"

int main(int argc, char** argv) {
  using namespace warpcamp::harness;
  const auto launch = [](size_t blocks, size_t threads) {
    return Workload{.test_case = {{blocks, threads}},
                    .bytes = 1.0 * sizeof(int) * blocks * threads};
  };
  // The same 2^26 threads in large blocks and in small ones, and then one thread alone.
  return run(argc, argv, make_problem<ThreadIds>(),
             {.goal = launch(1 << 16, 1024),
              .benchmarks = {launch(1 << 16, 1024), launch(1 << 21, 32), launch(1, 1)}});
}
