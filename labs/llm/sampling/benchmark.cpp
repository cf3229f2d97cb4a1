#include <warpcamp/lab/benchmark.hpp>

#include "problem.hpp"

int main(int argc, char** argv) {
  using namespace warpcamp::harness;
  const auto step = [](size_t rows, size_t vocabulary, const char* settings) {
    const double logits = 1.0 * rows * vocabulary;
    return Workload{.test_case = {.sizes = {rows, vocabulary}, .data = settings},
                    .bytes = sizeof(float) * logits,
                    .flops = 4 * logits};
  };
  const std::vector suite = {
      step(1, 128'256, "top-k and top-p"),  // Llama 3 in one conversation,
      step(1, 128'256, "top-p"),
      step(1, 128'256, "flat top-p"),  // where it is unsure,
      step(1, 128'256, "temperature"),
      step(1, 128'256, "greedy"),
      step(64, 128'256, "top-k and top-p"),  // and in many
      step(64, 128'256, "top-p"),
      step(64, 128'256, "greedy"),
      step(1, 49'152, "top-k and top-p"),   // SmolLM2
      step(8, 262'144, "top-k and top-p"),  // Gemma 3
      step(16, 50'257, "top-k"),            // GPT-2
      step(256, 32'000, "top-p"),           // Llama 2
  };
  return run(argc, argv, make_problem<Sampling>(),
             {.goal = step(16, 49'152, "top-k and top-p"), .benchmarks = suite});
}
