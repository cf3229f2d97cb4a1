#include <warpcamp/lab/benchmark.hpp>

#include "problem.hpp"

int main(int argc, char** argv) {
  using namespace warpcamp::harness;
  // Twenty steps of the network that learns Fashion-MNIST.
  const Case steps{{128, 784, 256, 10, 2, 128, 20}};
  const Workload workload{
      .test_case = steps,
      .flops = learn::host::training_flops(Mlp::network_of(steps), Mlp::schedule_of(steps)),
      .ceiling = Ceiling::fp32};
  return run(argc, argv, make_problem<Mlp>(), {workload, {workload}});
}
