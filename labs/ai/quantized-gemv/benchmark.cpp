#include <warpcamp/lab/benchmark.hpp>

#include "problem.hpp"

int main(int argc, char** argv) {
  using namespace warpcamp::harness;
  const auto layer = [](size_t rows, size_t cols) {
    const double weights = 1.0 * rows * cols;
    const double halves = weights / lab::group_size + cols;
    return Workload{.test_case = {{rows, cols}},
                    .bytes = weights / 2 + sizeof(__half) * halves + sizeof(float) * rows,
                    .flops = 2 * weights};
  };
  const std::vector suite = {// The layers of Llama 3 70B,
                             layer(28'672, 8192), layer(8192, 28'672), layer(8192, 8192),
                             // of 8B, with its last,
                             layer(4096, 14'336), layer(14'336, 4096), layer(4096, 4096),
                             layer(1024, 4096), layer(128'256, 4096),
                             // and of Llama 2 7B and Qwen2 0.5B.
                             layer(4096, 11'008), layer(4864, 896)};
  return run(argc, argv, make_problem<QuantizedGemv>(),
             {.goal = layer(28'672, 8192), .benchmarks = suite});
}
