#include <warpcamp/lab/benchmark.hpp>

#include "problem.hpp"

int main(int argc, char** argv) {
  using namespace warpcamp::harness;
  // The link carries both directions at once, so the bytes that count are those of one.
  const auto workload = [](size_t n) {
    return Workload{
        .test_case = {{n, 256}}, .bytes = 1.0 * sizeof(int) * n, .ceiling = Ceiling::upload};
  };
  return run(argc, argv, make_problem<Streams>(),
             {.goal = workload(1 << 24), .benchmarks = {workload(1 << 25)}});
}
