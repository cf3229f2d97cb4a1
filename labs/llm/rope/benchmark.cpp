#include <warpcamp/lab/benchmark.hpp>

#include "problem.hpp"

int main(int argc, char** argv) {
  using namespace warpcamp::harness;
  // A query is read and written as float. A key or value is read as float and written as bfloat16.
  const auto layer = [](size_t tokens, size_t heads, size_t kv_heads, size_t head_size,
                        size_t capacity) {
    const double columns = 1.0 * tokens * head_size;
    return Workload{.test_case = {{tokens, heads, kv_heads, head_size, capacity}},
                    .bytes = columns * (8.0 * heads + 2 * 6.0 * kv_heads),
                    .flops = 3 * columns * (heads + kv_heads)};
  };
  const std::vector suite = {
      layer(16'384, 32, 8, 128, 16'384),                                  // prompts for Llama 3 8B,
      layer(2048, 32, 8, 128, 2048),      layer(8192, 64, 8, 128, 8192),  // for 70B,
      layer(16'384, 16, 2, 128, 131'072),  // a quarter of its heads, at a long text's end,
      layer(4096, 32, 32, 128, 4096),      // for Llama 2 7B,
      layer(16'384, 32, 8, 64, 16'384),    // Llama 3.2 1B
      layer(8192, 9, 3, 64, 8192),         // and SmolLM2 135M;
      layer(256, 32, 8, 128, 4096),        // a short turn of a conversation,
      layer(1, 32, 8, 128, 4096),          // and single tokens
      layer(1, 32, 8, 64, 4096),          layer(1, 9, 3, 64, 2048),
  };
  return run(argc, argv, make_problem<Rope>(),
             {.goal = layer(4096, 32, 8, 128, 4096), .benchmarks = suite});
}
