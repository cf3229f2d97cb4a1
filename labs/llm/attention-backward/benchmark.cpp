#include <warpcamp/lab/benchmark.hpp>

#include "problem.hpp"

int main(int argc, char** argv) {
  using namespace warpcamp::harness;
  const auto workload = [](size_t batch, size_t heads, size_t kv_heads, size_t tokens) {
    const double queries = 1.0 * batch * heads * tokens;
    const double keys = 1.0 * batch * kv_heads * tokens;
    // Five products of a multiply and an add, for the half of the pairs that the mask lets through.
    return Workload{
        .test_case = {.sizes = {batch, heads, kv_heads, tokens},
                      .data = AttentionBackward::unit_variance,
                      .sampled = true,
                      .sample_period = 32'771},
        .bytes = 4 * sizeof(__half) * lab::head_size * (queries + keys) + sizeof(float) * queries,
        .flops = 5 * queries * tokens * lab::head_size,
        .ceiling = Ceiling::tensor_cores};
  };
  const std::vector suite = {
      // Llama 3 8B: in training, and tuned on shorter texts.
      workload(2, 32, 8, 4096), workload(1, 32, 8, 8192), workload(1, 32, 8, 2048),
      workload(8, 32, 8, 1024), workload(16, 32, 8, 512),
      // An eighth of Llama 3 70B, as one of eight GPUs has it. Llama 3.2 3B, and Qwen2.5 7B.
      workload(1, 8, 1, 8192), workload(4, 24, 8, 1500), workload(2, 28, 4, 2048),
      // Llama 2 7B and 13B, whose heads are not grouped.
      workload(1, 32, 32, 4096), workload(8, 40, 40, 300)};
  return run(argc, argv, make_problem<AttentionBackward>(),
             {.goal = workload(2, 16, 16, 2048), .benchmarks = suite});
}
