#include <warpcamp/lab/benchmark.hpp>

#include "problem.hpp"

int main(int argc, char** argv) {
  using namespace warpcamp::harness;
  const auto workload = [](size_t n, const char* data = "", double kept = 0.5) {
    return Workload{.test_case = {{n}, Scale::large, data}, .bytes = (1 + kept) * sizeof(int) * n};
  };
  const std::vector suite = {workload(1 << 28),
                             workload(1 << 26, "few kept", 0),
                             workload(1 << 26, "nearly all kept", 1),
                             workload(1 << 24),
                             workload(5'000'011),
                             workload(1 << 20),
                             workload(1 << 20, "few kept", 0),
                             workload(300'007),
                             workload(1 << 16),
                             workload(5001)};
  return run(argc, argv, make_problem<Compact>(), {.goal = workload(1 << 25), .benchmarks = suite});
}
