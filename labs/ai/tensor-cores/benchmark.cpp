#include <warpcamp/lab/benchmark.hpp>

#include "problem.hpp"

int main(int argc, char** argv) {
  using namespace warpcamp::harness;
  // Real numbers: integers flip fewer bits, so the GPU would draw less power and run faster.
  const auto workload = [](size_t m, size_t n, size_t k) {
    return Workload{.test_case = {.sizes = {m, n, k}, .data = TensorCores::reals, .sampled = true},
                    .bytes = 1.0 * sizeof(__half) * (m * k + n * k + m * n),
                    .flops = 2.0 * m * n * k,
                    .ceiling = Ceiling::tensor_cores};
  };
  const std::vector suite = {
      workload(4096, 4096, 4096),   workload(2048, 2048, 2048), workload(1024, 1024, 1024),
      workload(512, 512, 512),      workload(8192, 3072, 768),  // GPT-2's widening layer,
      workload(8192, 768, 3072),                                // and its narrowing one
      workload(1024, 50'257, 768),   // its last layer, whose rows are not aligned
      workload(2048, 14'336, 4096),  // Llama 3 8B reading a prompt,
      workload(128, 4096, 14'336),   // writing for 128 users,
      workload(16, 4096, 4096),      // and for 16
      workload(256, 256, 16'384),    // a small layer's gradient
      workload(3000, 1000, 2000),
  };
  return run(argc, argv, make_problem<TensorCores>(),
             {.goal = workload(4096, 4096, 4096), .benchmarks = suite});
}
