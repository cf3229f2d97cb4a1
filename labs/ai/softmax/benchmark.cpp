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
  const std::vector suite = {
      logits(32768, 4096),  // attention scores of long texts,
      logits(49'152, 1024),
      logits(98'304, 512),
      logits(196'608, 128),               // of short ones,
      logits(151'296, 197),               // and of a vision transformer's patches
      logits(4096, Softmax::vocabulary),  // GPT-2's last layer,
      logits(64, 128'256),
      logits(1, 128'256),   // and Llama 3's as it writes
      logits(256, 1000),    // ImageNet's classes,
      logits(1 << 20, 10),  // and the digits'
      logits(1 << 20, 32),
      logits(16'384, 64),  // the choice among experts
  };
  return run(argc, argv, make_problem<Softmax>(),
             {.goal = logits(8192, 4096), .benchmarks = suite});
}
