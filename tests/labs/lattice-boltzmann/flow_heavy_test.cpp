#include <catch2/catch_test_macros.hpp>
#include <cmath>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <numeric>
#include <sstream>
#include <vector>

#include "hpc-ai/lattice-boltzmann/cavity.hpp"

namespace warpcamp::harness {
namespace {

using d2q9::Cell;

template <class Real>
std::vector<Real> run_from_rest(const d2q9::Lattice& lattice, int steps) {
  std::vector<Real> start;
  for (int q = 0; q < d2q9::directions; ++q) {
    start.insert(start.end(), lattice.size(), d2q9::weight<Real>(q));
  }
  std::vector<Real> end(start.size());
  lattice.run(start.data(), end.data(), steps);
  return end;
}

}  // namespace

TEST_CASE("the cavity at Re 100 meets Ghia et al. on both centre lines, and keeps its mass") {
  std::vector<Cell> cells(cavity::side * cavity::side);
  for (std::size_t i = 0; i < cells.size(); ++i) cells[i] = cavity::cell_at(i);
  const d2q9::Lattice lattice{cells.data(), cavity::side, cavity::side, cavity::flow()};

  const auto end = run_from_rest<float>(lattice, cavity::steps);
  CHECK(cavity::CentreLines(end.data()).error() <= 0.02);
  const double mass = std::accumulate(end.begin(), end.end(), 0.0);
  CHECK(std::abs(mass / (cavity::inside * cavity::inside) - 1) < 1e-6);

  const auto early = run_from_rest<float>(lattice, cavity::steps / 10);
  CHECK(cavity::CentreLines(early.data()).error() > 0.02);
}

TEST_CASE("the cavity's published values are those of an independent copy") {
  const char* folder = std::getenv("WARPCAMP_DATA");
  std::ifstream file(std::filesystem::path(folder != nullptr ? folder : "") /
                     "ghia_1982_cavity.dat");
  if (!file) SKIP("WARPCAMP_DATA names no folder with ghia_1982_cavity.dat.");
  std::vector<std::array<double, 8>> rows;
  for (std::string line; std::getline(file, line);) {
    if (line.empty() || line.starts_with('#')) continue;
    std::istringstream numbers(line);
    for (double& number : rows.emplace_back()) numbers >> number;
  }
  REQUIRE(rows.size() == cavity::ghia_vertical.size() + 2);
  for (std::size_t i = 0; i < cavity::ghia_vertical.size(); ++i) {
    CHECK(cavity::ghia_vertical[i].place == rows[i + 1][0]);
    CHECK(cavity::ghia_vertical[i].velocity == rows[i + 1][1]);
    CHECK(cavity::ghia_horizontal[i].place == rows[i + 1][6]);
    CHECK(cavity::ghia_horizontal[i].velocity == rows[i + 1][7]);
  }
}

TEST_CASE("between a sliding wall and a still one, the velocity falls in a straight line") {
  constexpr int gap = 8;
  std::vector<Cell> cells(gap + 2, Cell::fluid);
  cells.front() = Cell::moving;
  cells.back() = Cell::wall;
  const d2q9::Lattice lattice{cells.data(), gap + 2, 1, d2q9::flow_with(0.1, 0.05)};
  const auto end = run_from_rest<double>(lattice, 3000);
  for (int row = 1; row <= gap; ++row) {
    const double exact = lattice.flow.speed * (gap + 0.5 - row) / gap;
    CHECK(std::abs(lattice.moments_at(end.data(), row).ux - exact) < 1e-9);
  }
}

}  // namespace warpcamp::harness
