#include <warpcamp/lab/benchmark.hpp>

#include "problem.hpp"

int main(int argc, char** argv) {
  using namespace warpcamp::harness;
  using split_plate::workload;
  // mpi-halo's shapes. One rank is the baseline for the scaling efficiency, where there are four
  // GPUs.
  return run(
      argc, argv, make_problem<NcclHalo>(),
      {.goal = workload(2048, 4, 4), .benchmarks = {workload(6144, 16, 1), workload(6144, 16, 4)}});
}
