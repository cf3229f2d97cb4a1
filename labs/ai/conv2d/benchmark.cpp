#include <warpcamp/lab/benchmark.hpp>

#include "problem.hpp"

int main(int argc, char** argv) {
  using namespace warpcamp::harness;
  // Winograd's method needs 4 multiply-adds for an output and a channel, where the definition
  // has 9. Those are the flops counted, as no version can then seem to pass the hardware's peak.
  const auto layer = [](size_t images, size_t channels, size_t filters, size_t side) {
    const double pixels = 1.0 * images * side * side;
    return Workload{
        .test_case = {.sizes = {images, channels, filters, side, side},
                      .data = Conv2d::real_numbers,
                      .sampled = true},
        .bytes = sizeof(float) * (pixels * (channels + filters) + 9.0 * channels * filters),
        .flops = 2 * 4.0 * channels * filters * pixels,
        .ceiling = Ceiling::fp32};
  };
  const std::vector suite = {
      // ResNet's four stages, which take the same arithmetic.
      layer(64, 64, 64, 56),
      layer(64, 128, 128, 28),
      layer(64, 256, 256, 14),
      layer(64, 512, 512, 7),
      // First layers: VGG's, and one for CIFAR.
      layer(16, 3, 64, 224),
      layer(128, 3, 32, 32),
      // One image at a time.
      layer(1, 64, 64, 224),
      layer(1, 256, 256, 56),
      layer(1, 64, 64, 56),
      layer(1, 512, 512, 14),
      layer(16, 64, 96, 35),  // Inception's odd sizes
  };
  return run(argc, argv, make_problem<Conv2d>(),
             {.goal = layer(64, 64, 64, 56), .benchmarks = suite});
}
