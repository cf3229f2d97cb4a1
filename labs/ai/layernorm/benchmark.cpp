#include <warpcamp/lab/benchmark.hpp>

#include "problem.hpp"

int main(int argc, char** argv) {
  using namespace warpcamp::harness;
  // Forward moves x and y, and backward x, dy and dx. Both move mean and rstd.
  const auto pass = [](const char* direction, size_t rows, int matrices, int flops_each) {
    constexpr size_t cols = 768;
    return Workload{.test_case = {.sizes = {rows, cols}, .data = direction},
                    .bytes = 1.0 * sizeof(float) * rows * (matrices * cols + 2),
                    .flops = 1.0 * flops_each * rows * cols};
  };
  return run(argc, argv, make_problem<LayerNorm>(),
             {.goal = pass("forward", 49'152, 2, 7),
              .benchmarks = {pass("forward", 131'072, 2, 7), pass("backward", 131'072, 3, 13)}});
}
