#include <warpcamp/lab/benchmark.hpp>

#include "problem.hpp"

int main(int argc, char** argv) {
  using namespace warpcamp::harness;
  // Winograd's method needs 4 multiply-adds for an output and a channel, where the definition
  // has 9. Those are the flops counted, as no version can then seem to pass the hardware's peak.
  const auto layer = [](size_t images, size_t channels, size_t side) {
    const double activations = 1.0 * images * channels * side * side;
    return Workload{.test_case = {.sizes = {images, channels, channels, side, side},
                                  .data = Conv2d::real_numbers,
                                  .sampled = true},
                    .bytes = sizeof(float) * (2 * activations + 9.0 * channels * channels),
                    .flops = 2 * 4.0 * channels * activations,
                    .ceiling = Ceiling::fp32};
  };
  // An early and a late layer of ResNet. They take the same arithmetic.
  return run(argc, argv, make_problem<Conv2d>(),
             {.goal = layer(64, 64, 56), .benchmarks = {layer(64, 64, 56), layer(64, 256, 14)}});
}
