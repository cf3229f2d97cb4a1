#include <warpcamp/lab/benchmark.hpp>

#include "problem.hpp"

int main(int argc, char** argv) {
  using namespace warpcamp::harness;
  // A distance needs one multiply-add for each coordinate, when it is taken as a dot product.
  const auto workload = [](size_t n, size_t dims, size_t k, size_t iterations) {
    return Workload{.test_case = {.sizes = {n, dims, k, iterations}, .data = clouds::planted},
                    .bytes = 1.0 * n * (dims * sizeof(float) + sizeof(int)),
                    .flops = 2.0 * n * dims * k * iterations,
                    .ceiling = Ceiling::fp32};
  };
  return run(
      argc, argv, make_problem<Kmeans>(),
      {.goal = workload(1 << 19, 32, 256, 2), .benchmarks = {workload(1 << 20, 32, 256, 10)}});
}
