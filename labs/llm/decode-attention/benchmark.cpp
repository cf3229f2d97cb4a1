#include <numeric>

#include <warpcamp/lab/benchmark.hpp>

#include "problem.hpp"

int main(int argc, char** argv) {
  using namespace warpcamp::harness;
  // Each key and value up to a length is read once, whatever the number of heads that use it.
  const auto step = [](size_t batch, size_t heads, size_t kv_heads, size_t head_size,
                       size_t capacity, const char* data = "") {
    const Case test_case = {.sizes = {batch, heads, kv_heads, head_size, capacity}, .data = data};
    const std::vector<int> lengths = DecodeAttention::lengths_of(test_case);
    const double columns = std::reduce(lengths.begin(), lengths.end(), 0.0) * head_size;
    return Workload{.test_case = test_case,
                    .bytes = 2 * sizeof(__nv_bfloat16) * columns * kv_heads +
                             2.0 * sizeof(float) * batch * heads * head_size,
                    .flops = 4 * columns * heads};
  };
  const std::vector suite = {
      step(32, 32, 8, 128, 4096),  // Llama 3 8B: many conversations,
      step(64, 32, 8, 128, 4096, DecodeAttention::ragged),
      step(128, 32, 8, 128, 512),
      step(1, 32, 8, 128, 131'072),  // and one
      step(1, 32, 8, 128, 8192),
      step(16, 64, 8, 128, 8192),  // Llama 3 70B
      step(8, 32, 32, 128, 4096),  // Llama 2 7B, with a kv head for each head
      step(32, 32, 8, 64, 8192),   // Llama 3.2 1B
      step(1, 32, 8, 64, 32'768),
      step(1, 32, 8, 64, 1024),
      step(1, 9, 3, 64, 2048),  // SmolLM2 135M
  };
  return run(argc, argv, make_problem<DecodeAttention>(),
             {.goal = step(32, 32, 8, 128, 1024), .benchmarks = suite});
}
