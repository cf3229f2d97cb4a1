#include <catch2/catch_test_macros.hpp>
#include <cmath>

#include "hpc-ai/surrogate/tunnel.hpp"

namespace warpcamp::harness {

TEST_CASE(
    "a tunnel's run has nearly settled, and its mirror image is the mirrored obstacle's run") {
  Random random(7);
  const tunnel::Run run = tunnel::solve(tunnel::random_obstacle(random));
  const tunnel::Run settled = tunnel::solve(run.fluid, 5 * tunnel::steps);
  const tunnel::Run mirrored = run.mirrored();
  const tunnel::Run solved = tunnel::solve(mirrored.fluid);
  const auto distance = [](const tunnel::Run& a, const tunnel::Run& b) {
    double sum = 0;
    for (std::size_t i = 0; i < a.flow.size(); ++i) sum += std::pow(a.flow[i] - b.flow[i], 2);
    return std::sqrt(sum / a.flow.size());
  };
  CHECK(distance(run, settled) < 0.01);
  CHECK(distance(mirrored, solved) < 1e-6);
  CHECK(distance(mirrored, run) > 0.05);
}

}  // namespace warpcamp::harness
