#include <warpcamp/lab/benchmark.hpp>

#include "problem.hpp"

int main(int argc, char** argv) {
  using namespace warpcamp::harness;
  // The link carries both directions at once, so the bytes that count are those of one.
  const auto workload = [](size_t n, size_t window = 256) {
    return Workload{
        .test_case = {{n, window}}, .bytes = 1.0 * sizeof(int) * n, .ceiling = Ceiling::upload};
  };
  const std::vector suite = {
      workload(1 << 25),    workload(1 << 25, 16), workload(1 << 24, 1024), workload(1 << 24, 64),
      workload(10'000'019), workload(1 << 22),     workload(1 << 22, 2048), workload(1 << 20),
      workload(1 << 18),    workload(1 << 16)};
  return run(argc, argv, make_problem<Streams>(), {.goal = workload(1 << 24), .benchmarks = suite});
}
