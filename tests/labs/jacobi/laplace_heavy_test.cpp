#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <cmath>
#include <utility>
#include <vector>

#include "hpc/jacobi/laplace.hpp"

namespace warpcamp::harness {
namespace {

struct HotPlate {
  std::vector<double> grid;
  std::vector<double> changes;

  HotPlate(int side, int sweeps) : grid(side * side), changes(sweeps) {
    std::vector<double> start(grid.size());
    std::fill_n(start.begin(), side, 1);
    laplace::relax(start.data(), grid.data(), changes.data(), side, side, sweeps);
  }
};

}  // namespace

TEST_CASE("jacobi gives the published changes for a plate with a hot top edge") {
  const HotPlate plate(512, 901);
  const std::pair<int, double> published[] = {
      {0, 0.250000}, {100, 0.002397}, {200, 0.001204}, {500, 0.000483}, {900, 0.000269}};
  for (const auto& [sweep, change] : published) {
    CHECK(std::abs(plate.changes[sweep] - change) <= 0.5e-6);
  }
}

TEST_CASE("the centre of a settled plate is at the mean of its four edges") {
  const HotPlate plate(21, 3000);
  CHECK(std::abs(plate.grid[plate.grid.size() / 2] - 0.25) < 1e-12);
}

}  // namespace warpcamp::harness
