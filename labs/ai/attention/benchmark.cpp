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
  return run(argc, argv, make_problem<Attention>(),
             {.goal = workload(2, 16, 2048),
              .benchmarks = {workload(4, 16, 4096), workload(16, 16, 1024)}});
}
