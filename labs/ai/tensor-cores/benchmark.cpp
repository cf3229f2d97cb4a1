#include <warpcamp/lab/benchmark.hpp>

#include "problem.hpp"

int main(int argc, char** argv) {
  using namespace warpcamp::harness;
  // Real numbers: integers flip fewer bits, so the GPU would draw less power and run faster.
  const auto workload = [](size_t m, size_t n, size_t k) {
    return Workload{.test_case = {.sizes = {m, n, k}, .data = TensorCores::reals, .sampled = true},
                    .bytes = 1.0 * sizeof(__half) * (m * k + n * k + m * n),
                    .flops = 2.0 * m * n * k,
                    .ceiling = Ceiling::tensor_cores};
  };
  // The second is the widening layer of a transformer, with few steps along k for each tile.
  return run(argc, argv, make_problem<TensorCores>(),
             {.goal = workload(4096, 4096, 4096),
              .benchmarks = {workload(4096, 4096, 4096), workload(8192, 3072, 768)}});
}
