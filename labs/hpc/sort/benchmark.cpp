#include <warpcamp/lab/benchmark.hpp>

#include "problem.hpp"

int main(int argc, char** argv) {
  using namespace warpcamp::harness;
  // The bytes are those of a copy. A sort of four passes moves at least four times as many.
  const auto workload = [](size_t n, const char* data = "") {
    return Workload{.test_case = {.sizes = {n}, .data = data}, .bytes = 2.0 * sizeof(unsigned) * n};
  };
  const std::vector suite = {workload(1 << 28),
                             workload(1 << 24),
                             workload(1 << 24, Sort::skewed),
                             workload(1 << 24, Sort::sorted),
                             workload(1 << 24, Sort::equal),
                             workload(1 << 24, Sort::few_digits),
                             workload(5'000'011),
                             workload(1 << 20),
                             workload(200'000),
                             workload(50'257),
                             workload(10'000),
                             workload(1000)};
  return run(argc, argv, make_problem<Sort>(), {.goal = workload(1 << 24), .benchmarks = suite});
}
