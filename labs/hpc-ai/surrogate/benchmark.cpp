#include <warpcamp/lab/benchmark.hpp>

#include "problem.hpp"

int main(int argc, char** argv) {
  using namespace warpcamp::harness;
  // Twenty steps of the full network.
  const Case steps{{8, tunnel::side, 8, 3, 8, 20}};
  const Workload workload{.test_case = steps,
                          .flops = learn::host::training_flops(Surrogate::network_of(steps),
                                                               Surrogate::schedule_of(steps)),
                          .ceiling = Ceiling::fp32};
  return run(argc, argv, make_problem<Surrogate>(), {workload, {workload}});
}
