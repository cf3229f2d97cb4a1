#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <cmath>
#include <vector>

#include "hpc/weather/atmosphere.hpp"
#include "hpc/weather/line_solver.hpp"

namespace warpcamp::harness::atmosphere {
namespace {

std::vector<double> run_for(double seconds, std::vector<double> state, const lab::Grid& grid) {
  const int steps = static_cast<int>(std::lround(seconds / grid.dt));
  std::vector<double> peak_winds(steps);
  forecast(state.data(), air_at_rest(grid).data(), peak_winds.data(), grid, steps);
  return state;
}

double height_of_warmest(const std::vector<double>& state, const lab::Grid& grid) {
  const auto warmth = warmth_from_top(state.data(), grid);
  const auto rows_above = (std::ranges::max_element(warmth) - warmth.begin()) / grid.nx;
  return height - (static_cast<double>(rows_above) + 0.5) * grid.dz;
}

}  // namespace

TEST_CASE("the rising thermal keeps within miniWeather's limits") {
  const lab::Grid grid = make_grid(100, 50);
  const auto start = thermal(grid);
  const auto end = run_for(400, start, grid);
  const Totals before = totals(start.data(), grid);
  const Totals after = totals(end.data(), grid);

  CHECK(std::abs(after.mass / before.mass - 1) < 1e-13);
  const double change = after.benchmark_energy() / before.benchmark_energy() - 1;
  CHECK(change < 0);
  CHECK(change > -4.5e-5);

  // Those limits would also hold if next to nothing happened.
  CHECK(height_of_warmest(end, grid) > height_of_warmest(start, grid) + 1500);
  CHECK(std::abs(after.energy() - before.energy()) < after.kinetic / 4);
}

TEST_CASE("resting air bears its own weight, and stays at rest") {
  const lab::Grid grid = make_grid(8, 100);
  const auto rest = air_at_rest(grid);
  for (int k = 0; k < grid.nz; ++k) {
    const double weight = rest[2 * k + 1].density * lab::gravity * grid.dz;
    REQUIRE(std::abs((rest[2 * k].pressure - rest[2 * k + 2].pressure) / weight - 1) < 1e-5);
  }
  const auto end = run_for(10, std::vector<double>(4 * grid.nz * grid.nx), grid);
  CHECK(std::ranges::all_of(end, [](double value) { return std::abs(value) < 1e-10; }));
}

}  // namespace warpcamp::harness::atmosphere
