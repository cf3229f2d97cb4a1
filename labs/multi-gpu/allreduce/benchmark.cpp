#include <warpcamp/lab/benchmark.hpp>

#include "problem.hpp"

int main(int argc, char** argv) {
  using namespace warpcamp::harness;
  // Few samples and many weights, so that the all-reduce is much of a step. In a step each part
  // has at least to read and write its weights.
  const auto workload = [](size_t outputs, size_t steps, size_t parts) {
    constexpr size_t samples = 8;
    constexpr size_t inputs = 256;
    return Workload{.test_case = {.sizes = {samples, inputs, outputs, steps, parts}, .seconds = 60},
                    .bytes = 2.0 * sizeof(float) * inputs * outputs * steps * parts,
                    .flops = 4.0 * samples * inputs * outputs * steps};
  };
  const std::vector suite = {workload(65'536, 10, 4), workload(65'536, 10, 1),
                             workload(32'768, 4, 2),  workload(16'384, 4, 8),
                             workload(10'000, 4, 3),  workload(4096, 10, 4),
                             workload(4096, 10, 2),   workload(1000, 10, 4),
                             workload(256, 10, 8),    workload(10, 10, 2)};
  return run(argc, argv, make_problem<Allreduce>(),
             {.goal = workload(32'768, 4, 4), .benchmarks = suite});
}
