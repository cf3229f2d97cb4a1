#include <warpcamp/lab/benchmark.hpp>

#include "problem.hpp"

int main(int argc, char** argv) {
  using namespace warpcamp::harness;
  // The flops are those of the cheapest order.
  const auto chain = [](size_t bond, size_t site, size_t link) {
    const double square = 1.0 * bond * bond;
    return Workload{.test_case = {.sizes = {bond, site, bond, link}, .sampled = true},
                    .bytes = sizeof(float) * 2 * square * (site + link),
                    .flops = 2 * square * site * link * (2 * bond + site * link),
                    .ceiling = Ceiling::fp32};
  };
  // A Hubbard chain has 4 states a site and links of 6, and a Heisenberg chain 2 and 5.
  return run(argc, argv, make_problem<Contraction>(),
             {.goal = chain(512, 4, 6), .benchmarks = {chain(1024, 4, 6), chain(512, 2, 5)}});
}
