#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <cmath>
#include <utility>
#include <vector>

#include "multi-gpu/peer-halo/split_plate.hpp"

namespace warpcamp::test {
namespace {

TEST_CASE("the plate that the halo labs are held to gives the known changes") {
  constexpr std::size_t side = 512;
  std::vector<double> grid(side * side);
  std::fill_n(grid.begin(), side, 1.0);
  int sweeps_made = 0;
  for (const auto& [iteration, known] :
       {std::pair(0, 0.25), {100, 0.002397}, {200, 0.001204}, {500, 0.000483}, {900, 0.000269}}) {
    const int sweeps = iteration + 1 - std::exchange(sweeps_made, iteration + 1);
    const double change = harness::split_plate::relax(grid.data(), side, side, sweeps);
    CHECK(std::abs(change - known) <= 0.5e-6);
  }
}

}  // namespace
}  // namespace warpcamp::test
