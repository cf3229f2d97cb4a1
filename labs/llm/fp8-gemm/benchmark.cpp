#include <warpcamp/lab/benchmark.hpp>

#include "problem.hpp"

int main(int argc, char** argv) {
  using namespace warpcamp::harness;
  const auto workload = [](size_t m, size_t n, size_t k) {
    const size_t scales = (m + n / lab::group_span) * (k / lab::group_span);
    return Workload{.test_case = {.sizes = {m, n, k}, .data = Fp8Gemm::reals, .sampled = true},
                    .bytes = 1.0 * (m * k + n * k + 2 * m * n + 4 * scales),
                    .flops = 2.0 * m * n * k,
                    .ceiling = Ceiling::tensor_cores};
  };
  const std::vector suite = {
      workload(4096, 4096, 4096),    // Llama 3 8B reading a prompt: after attention,
      workload(2048, 28'672, 4096),  // the gate and the widening layer as one,
      workload(2048, 4096, 14'336),  // and the narrowing one
      workload(1000, 6144, 4096),    // its queries, keys and values for a shorter prompt
      workload(512, 4096, 4096),    workload(4096, 8192, 8192),  // Llama 3 70B
      workload(4096, 7168, 2048),                                // an expert of DeepSeek-V3,
      workload(4096, 24'576, 1536),                              // and its queries
      workload(128, 4096, 14'336),  // Llama 3 8B writing for 128 users,
      workload(64, 28'672, 4096),   // for 64,
      workload(32, 6144, 4096),     // for 32,
      workload(16, 4096, 14'336),   // and for 16
  };
  return run(argc, argv, make_problem<Fp8Gemm>(),
             {.goal = workload(4096, 4096, 4096), .benchmarks = suite});
}
