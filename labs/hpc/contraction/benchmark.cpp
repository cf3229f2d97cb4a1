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
  const std::vector suite = {
      // A Hubbard chain has 4 states a site and links of 6, a Heisenberg chain 2 and 5, and one of
      // spin 1
      // 3 and 5. Ladders and cylinders have longer links.
      chain(1024, 4, 6), chain(512, 2, 5),  chain(1200, 2, 5), chain(1000, 3, 5), chain(300, 3, 5),
      chain(256, 4, 6),  chain(400, 2, 14), chain(200, 4, 26), chain(128, 2, 5),  chain(64, 2, 3)};
  return run(argc, argv, make_problem<Contraction>(),
             {.goal = chain(512, 4, 6), .benchmarks = suite});
}
