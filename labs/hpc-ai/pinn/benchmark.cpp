#include <warpcamp/lab/benchmark.hpp>

#include "problem.hpp"

int main(int argc, char** argv) {
  using namespace warpcamp::harness;
  // Each point goes through the layers three times: as a value, a slope and a curvature.
  const auto workload = [](size_t points, size_t hidden) {
    const Case steps{{points, hidden, 3, 20}};
    return Workload{
        .test_case = steps,
        .flops = 3 * learn::host::training_flops(Pinn::network_of(steps), Pinn::schedule_of(steps)),
        .ceiling = Ceiling::fp32};
  };
  // The second is the lab's own network, whose time is nearly all in launches.
  return run(argc, argv, make_problem<Pinn>(),
             {.goal = workload(32, 16), .benchmarks = {workload(1024, 32), workload(32, 16)}});
}
