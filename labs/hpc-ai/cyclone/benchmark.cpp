#include <warpcamp/lab/benchmark.hpp>

#include "problem.hpp"

int main(int argc, char** argv) {
  using namespace warpcamp::harness;
  // Twenty steps of the full network, and one test image.
  const Case steps{{64, 1, 32, 8, 64, 20}};
  const Workload workload{
      .test_case = steps,
      .flops = learn::host::training_flops(Cyclone::network_of(steps), Cyclone::schedule_of(steps)),
      .ceiling = Ceiling::fp32};
  return run(argc, argv, make_problem<Cyclone>(), {workload, {workload}});
}
