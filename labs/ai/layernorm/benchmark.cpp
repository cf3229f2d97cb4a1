#include <warpcamp/lab/benchmark.hpp>

#include "problem.hpp"

int main(int argc, char** argv) {
  using namespace warpcamp::harness;
  // Forward moves x and y, and backward x, dy and dx. Both move mean and rstd.
  const auto pass = [](const std::string& direction, size_t rows, size_t cols) {
    const int matrices = direction == "forward" ? 2 : 3;
    const int flops_each = direction == "forward" ? 7 : 13;
    return Workload{.test_case = {.sizes = {rows, cols}, .data = direction},
                    .bytes = 1.0 * sizeof(float) * rows * (matrices * cols + 2),
                    .flops = 1.0 * flops_each * rows * cols};
  };
  const std::vector suite = {
      // The widths of GPT-2, of a 7B model, of GPT-3 and of Swin's first stage.
      pass("forward", 131'072, 768), pass("backward", 131'072, 768), pass("forward", 8192, 4096),
      pass("backward", 8192, 4096),  pass("forward", 2048, 12'288),  pass("backward", 2048, 12'288),
      pass("forward", 200'704, 96),  pass("backward", 200'704, 96),  pass("forward", 1024, 768),
      pass("backward", 1024, 768),   pass("forward", 16, 4096),      pass("forward", 10'000, 1001)};
  return run(argc, argv, make_problem<LayerNorm>(),
             {.goal = pass("forward", 49'152, 768), .benchmarks = suite});
}
