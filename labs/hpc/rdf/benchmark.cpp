#include <warpcamp/lab/benchmark.hpp>

#include "problem.hpp"

int main(int argc, char** argv) {
  using namespace warpcamp::harness;
  return run(argc, argv, make_problem<Rdf>(), Rdf::workloads());
}
