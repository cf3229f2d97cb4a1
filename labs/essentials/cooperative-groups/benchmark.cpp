#include <warpcamp/lab/benchmark.hpp>

#include "problem.hpp"

int main(int argc, char** argv) {
  using namespace warpcamp::harness;
  const auto workload = [](size_t n) {
    return Workload{.test_case = {{n}, Scale::large, CooperativeGroups::reals},
                    .bytes = 2.0 * sizeof(float) * n,
                    .flops = 3.0 * n};
  };
  const std::vector suite = {
      // A vector of an iterative solver, on grids in three dimensions and in two,
      workload(128 * 128 * 128), workload(256 * 256 * 256), workload(200 * 200 * 200),
      workload(100 * 100 * 100), workload(512 * 512), workload(250 * 250),
      // the gradient of all of GPT-2, of ResNet-50 and of one of BERT's matrices,
      workload(124'439'808), workload(25'557'032), workload(768 * 768),
      // and an embedding.
      workload(4096), workload(768)};
  return run(argc, argv, make_problem<CooperativeGroups>(),
             {.goal = workload(1 << 24), .benchmarks = suite});
}
