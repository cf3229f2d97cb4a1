#include <warpcamp/lab/benchmark.hpp>

#include "problem.hpp"

int main(int argc, char** argv) {
  using namespace warpcamp::harness;
  const auto workload = [](size_t n, const char* data = "") {
    return Workload{.test_case = {.sizes = {n}, .data = data}, .bytes = 1.0 * n};
  };
  const std::vector suite = {workload(1 << 28),
                             workload(1 << 28, "skewed"),
                             workload(100'000'000),
                             workload(1 << 24, "skewed"),
                             workload(3 * 3840 * 2160),  // a 4K picture
                             workload(1920 * 1080),
                             workload(1920 * 1080, "skewed"),
                             workload(640 * 480),
                             workload(1 << 16),
                             workload(5001)};
  return run(argc, argv, make_problem<Histogram>(),
             {.goal = workload(1 << 27), .benchmarks = suite});
}
