#include <warpcamp/lab/benchmark.hpp>

#include "problem.hpp"

int main(int argc, char** argv) {
  using namespace warpcamp::harness;
  const auto workload = [](size_t n) {
    const Case test_case{{n}};
    const size_t groups = n / GroupBy::typical_length(test_case);
    return Workload{.test_case = test_case,
                    .bytes = 1.0 * (sizeof(int) + sizeof(float)) * (n + groups)};
  };
  return run(argc, argv, make_problem<GroupBy>(),
             {.goal = workload(1 << 25), .benchmarks = {workload(1 << 26)}});
}
