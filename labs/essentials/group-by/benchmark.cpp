#include <warpcamp/lab/benchmark.hpp>

#include "problem.hpp"

int main(int argc, char** argv) {
  using namespace warpcamp::harness;
  const auto workload = [](size_t n, const char* data = "") {
    const Case test_case{.sizes = {n}, .data = data};
    const size_t groups = n / GroupBy::typical_length(test_case);
    return Workload{.test_case = test_case,
                    .bytes = 1.0 * (sizeof(int) + sizeof(float)) * (n + groups)};
  };
  const std::vector suite = {workload(1 << 26),
                             workload(1 << 24),
                             workload(1 << 24, "long groups"),
                             workload(1 << 24, "all keys differ"),
                             workload(5'000'011),
                             workload(1 << 20),
                             workload(1 << 20, "all keys differ"),
                             workload(300'007),
                             workload(1 << 16),
                             workload(5001)};
  return run(argc, argv, make_problem<GroupBy>(), {.goal = workload(1 << 25), .benchmarks = suite});
}
