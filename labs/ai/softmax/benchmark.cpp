#include <warpcamp/lab/benchmark.hpp>

#include "problem.hpp"

int main(int argc, char** argv) {
  using namespace warpcamp::harness;
  // An element is compared, shifted, exponentiated, added and scaled.
  const auto logits = [](size_t rows, size_t cols) {
    const double elements = 1.0 * rows * cols;
    return Workload{
        .test_case = {{rows, cols}}, .bytes = 2 * sizeof(float) * elements, .flops = 5 * elements};
  };
  // Attention scores, and then a language model's last layer.
  return run(argc, argv, make_problem<Softmax>(),
             {.goal = logits(8192, 4096),
              .benchmarks = {logits(32768, 4096), logits(4096, Softmax::vocabulary)}});
}
