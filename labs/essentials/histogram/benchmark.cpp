#include <warpcamp/lab/benchmark.hpp>

#include "problem.hpp"

int main(int argc, char** argv) {
  using namespace warpcamp::harness;
  const auto workload = [](size_t n, const char* data = "") {
    return Workload{.test_case = {.sizes = {n}, .data = data}, .bytes = 1.0 * n};
  };
  return run(
      argc, argv, make_problem<Histogram>(),
      {.goal = workload(1 << 27), .benchmarks = {workload(1 << 28), workload(1 << 28, "skewed")}});
}
