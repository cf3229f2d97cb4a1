#include <warpcamp/lab/benchmark.hpp>

#include "problem.hpp"

int main(int argc, char** argv) {
  using namespace warpcamp::harness;
  const auto workload = [](size_t batch, size_t heads, size_t tokens) {
    const double elements = 1.0 * batch * heads * tokens * lab::head_size;
    // Two products of a multiply and an add, for the half of the pairs that the mask lets through.
    return Workload{.test_case = {.sizes = {batch, heads, tokens},
                                  .data = Attention::unit_variance,
                                  .sampled = true,
                                  .sample_period = 4099},
                    .bytes = 4 * sizeof(__half) * elements,
                    .flops = 2 * elements * tokens,
                    .ceiling = Ceiling::tensor_cores};
  };
  const std::vector suite = {workload(4, 16, 4096), workload(16, 16, 1024), workload(32, 16, 512),
                             workload(64, 16, 128),
                             // One prompt, for models with 32 heads and for a part of one.
                             workload(1, 32, 8192), workload(1, 32, 2048), workload(1, 32, 300),
                             workload(1, 8, 4096), workload(1, 4, 1024), workload(3, 40, 1500)};
  return run(argc, argv, make_problem<Attention>(),
             {.goal = workload(2, 16, 2048), .benchmarks = suite});
}
