#include <warpcamp/lab/benchmark.hpp>

#include "problem.hpp"

int main(int argc, char** argv) {
  using namespace warpcamp::harness;
  // Each pass reads the logits, and the backward one writes as many gradients.
  const auto batch = [](size_t tokens, size_t vocabulary) {
    const double elements = 1.0 * tokens * vocabulary;
    return Workload{.test_case = {{tokens, vocabulary}},
                    .bytes = 3 * sizeof(float) * elements,
                    .flops = 8 * elements};
  };
  const std::vector suite = {
      batch(2048, 128'256),                       // Llama 3,
      batch(512, 128'256),  batch(4096, 32'000),  // Llama 2,
      batch(4096, 50'257),                        // GPT-2,
      batch(1024, 151'936),                       // Qwen 2,
      batch(512, 262'144),                        // Gemma 3,
      batch(2048, 49'152),                        // SmolLM2,
      batch(2432, 30'522),                        // BERT's masked tokens,
      batch(4096, 21'843),                        // and the classes of ImageNet-21k
      batch(1024, 1000),                          // and of ImageNet
  };
  return run(argc, argv, make_problem<TorchOp>(),
             {.goal = batch(2048, 50'257), .benchmarks = suite});
}
