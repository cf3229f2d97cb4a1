#include <warpcamp/lab/benchmark.hpp>

#include "problem.hpp"

int main(int argc, char** argv) {
  using namespace warpcamp::harness;
  // GPT-2's smallest layer. One rank is the baseline for the scaling efficiency, where there are
  // four GPUs.
  const auto workload = [](size_t tokens, size_t ranks) {
    constexpr size_t width = 768;
    constexpr size_t hidden = 3072;
    return Workload{.test_case = {.sizes = {tokens, width, hidden, ranks}, .seconds = 60},
                    .bytes = static_cast<double>(2 * sizeof(float) * width * (hidden + tokens)),
                    .flops = static_cast<double>(4 * tokens * width * hidden),
                    .ceiling = Ceiling::fp32};
  };
  return run(argc, argv, make_problem<TensorParallel>(),
             {.goal = workload(256, 4), .benchmarks = {workload(1024, 1), workload(1024, 4)}});
}
