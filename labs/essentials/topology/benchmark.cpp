#include <warpcamp/lab/benchmark.hpp>

#include "problem.hpp"

int main(int argc, char** argv) {
  using namespace warpcamp::harness;
  // The lab is a measurement itself, so how long it takes is of no interest.
  return run(argc, argv, make_problem<Topology>(), {});
}
