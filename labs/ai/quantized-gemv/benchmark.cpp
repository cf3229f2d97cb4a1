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
  // A feed-forward layer of a model with 70 billion weights, and one of a model with 8 billion.
  const Workload large = layer(28'672, 8192);
  return run(argc, argv, make_problem<QuantizedGemv>(),
             {.goal = large, .benchmarks = {large, layer(4096, 14'336)}});
}
