#include <warpcamp/lab/benchmark.hpp>

#include "problem.hpp"

int main(int argc, char** argv) {
  using namespace warpcamp::harness;
  // By custom a transform counts as 5 n log2(n) operations, which is what radix 2 takes.
  const auto rows = [](size_t batch, size_t n) {
    const double points = 1.0 * batch * n;
    return Workload{.test_case = {{batch, n}},
                    .bytes = 4 * sizeof(float) * points,
                    .flops = 5 * points * std::countr_zero(n)};
  };
  const std::vector suite = {
      rows(8192, 4096),    // the symbols of 5G,
      rows(14'000, 2048),  // of LTE,
      rows(250'000, 64),   // and of Wi-Fi
      rows(16'384, 1024),  // a radar's pulses
      rows(65'536, 256),   // one axis of a 256^3 grid,
      rows(16'384, 128),   // and of a 128^3 one
      rows(1 << 19, 32),   // the tiles of a convolution
      rows(1 << 20, 16),   // a receiver's channels
      rows(3000, 512),     // the spectrogram of 30 seconds of speech
      rows(256, 256),      // the rows of one MRI slice
      rows(1, 4096),       // one spectrum
  };
  return run(argc, argv, make_problem<Fft>(), {.goal = rows(16'384, 1024), .benchmarks = suite});
}
