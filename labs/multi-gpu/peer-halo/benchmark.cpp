#include <warpcamp/lab/benchmark.hpp>

#include "problem.hpp"

int main(int argc, char** argv) {
  using namespace warpcamp::harness;
  using split_plate::workload;
  const std::vector suite = {
      // Small slabs let the exchanges set the pace. The same plate in one part gives the scaling
      // efficiency, where there are four GPUs.
      workload(3072, 64, 4), workload(3072, 64, 1), workload(3072, 16, 2), workload(6144, 8, 4),
      workload(4001, 16, 3), workload(2048, 32, 2), workload(2048, 32, 8), workload(1024, 64, 4),
      workload(512, 100, 4), workload(256, 100, 2)};
  return run(argc, argv, make_problem<PeerHalo>(),
             {.goal = workload(6144, 8, 4), .benchmarks = suite});
}
