#include <warpcamp/lab/benchmark.hpp>

#include "problem.hpp"

int main(int argc, char** argv) {
  using namespace warpcamp::harness;
  // A key and a value are each read once and written once.
  const auto workload = [](size_t a_size, size_t b_size, const char* data = "") {
    return Workload{.test_case = {.sizes = {a_size, b_size}, .data = data},
                    .bytes = 4.0 * sizeof(int) * (a_size + b_size)};
  };
  const std::vector suite = {workload(1 << 26, 1 << 26),
                             workload(1 << 25, 50'000),  // a day's changes go into an index
                             workload(1 << 20, 1 << 24),
                             workload(1 << 23, 1 << 23, runs::small_keys),
                             workload(1 << 23, 1 << 23, runs::equal_keys),
                             workload(1 << 23, 1 << 23, runs::b_below_a),
                             workload(1 << 23, 1 << 23, runs::bursts),
                             workload(3'000'017, 2'000'003),
                             workload(1 << 19, 1 << 19),
                             workload(100'000, 30'000),
                             workload(10'000, 10'000),
                             workload(1000, 1000)};
  return run(argc, argv, make_problem<Merge>(),
             {.goal = workload(1 << 23, 1 << 23), .benchmarks = suite});
}
