#include <warpcamp/lab/benchmark.hpp>

#include "problem.hpp"

int main(int argc, char** argv) {
  using namespace warpcamp::harness;
  // 20 flops a pair is the custom in the field, with the inverse square root counted as 2.
  const auto workload = [](size_t n) {
    return Workload{
        .test_case = {.sizes = {n, 1}, .sampled = true},
        .bytes = 2.0 * 7 * sizeof(float) * n,
        .flops = 20.0 * n * n,
        .ceiling = Ceiling::fp32,
        .least_flops = 13.0 * n * n};  // working out each pair once, for both of its bodies
  };
  // The second has too few bodies to fill a large GPU with a thread for each.
  return run(argc, argv, make_problem<Nbody>(),
             {.goal = workload(65'536), .benchmarks = {workload(131'072), workload(8192)}});
}
