#include <warpcamp/lab/benchmark.hpp>

#include "problem.hpp"

int main(int argc, char** argv) {
  using namespace warpcamp::harness;
  // Real numbers: a GPU draws less power on small integers, and may then run faster.
  const auto workload = [](size_t m, size_t n, size_t k) {
    return Workload{.test_case = {.sizes = {m, n, k}, .data = Sgemm::real_numbers, .sampled = true},
                    .bytes = 1.0 * sizeof(float) * (m * k + k * n + m * n),
                    .flops = 2.0 * m * n * k,
                    .ceiling = Ceiling::fp32};
  };
  const std::vector suite = {
      workload(4096, 4096, 4096), workload(2048, 2048, 2048), workload(1024, 1024, 1024),
      workload(512, 512, 512),    workload(8192, 3072, 768),  // GPT-2's widening layer,
      workload(8192, 768, 3072),                              // and its narrowing one
      workload(4001, 3001, 1001),                             // no row is aligned for vectors
      workload(128, 4096, 4096),                              // a layer for a small batch,
      workload(16, 4096, 4096),                               // and a tiny one
      workload(256, 256, 16'384),                             // a small layer's gradient
      workload(100'352, 64, 576),                             // a convolution of ResNet, unfolded
      workload(3000, 1000, 2000),
  };
  return run(argc, argv, make_problem<Sgemm>(),
             {.goal = workload(4096, 4096, 1024), .benchmarks = suite});
}
