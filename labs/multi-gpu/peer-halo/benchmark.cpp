#include <warpcamp/lab/benchmark.hpp>

#include "problem.hpp"

int main(int argc, char** argv) {
  using namespace warpcamp::harness;
  using split_plate::workload;
  // The slabs are small enough for the exchanges to set the pace. The same plate in one part gives
  // the scaling efficiency, where there are four GPUs.
  return run(
      argc, argv, make_problem<PeerHalo>(),
      {.goal = workload(6144, 8, 4), .benchmarks = {workload(3072, 64, 4), workload(3072, 64, 1)}});
}
