#include <warpcamp/lab/benchmark.hpp>

#include "problem.hpp"

int main(int argc, char** argv) {
  using namespace warpcamp::harness;
  // x and the residual are read, and the residual and out are written.
  const auto tokens = [](size_t rows, size_t cols) {
    const double elements = 1.0 * rows * cols;
    return Workload{.test_case = {{rows, cols}},
                    .bytes = 4 * sizeof(float) * elements + 1.0 * sizeof(__nv_bfloat16) * cols,
                    .flops = 5 * elements};
  };
  const std::vector suite = {// Prompts for Llama 3 8B, 70B and 405B,
                             tokens(8192, 4096), tokens(4096, 8192), tokens(2048, 16'384),
                             // for Llama 3.2 1B, Qwen2.5 7B and SmolLM2 135M,
                             tokens(8192, 2048), tokens(4096, 3584), tokens(32'768, 576),
                             // a step of many conversations,
                             tokens(256, 4096), tokens(32, 8192),
                             // and of one.
                             tokens(1, 4096), tokens(1, 2048), tokens(1, 576)};
  return run(argc, argv, make_problem<Rmsnorm>(),
             {.goal = tokens(4096, 4096), .benchmarks = suite});
}
