// Obstacles in a wind tunnel, and the flows that the lattice Boltzmann solver finds round them.
#pragma once

#include <cmath>
#include <cstddef>
#include <numbers>
#include <vector>

#include <warpcamp/lab/parallel.hpp>
#include <warpcamp/lab/random.hpp>

#include "../lattice-boltzmann/d2q9_solver.hpp"

namespace warpcamp::harness::tunnel {

inline constexpr int side = 32;
inline constexpr int cells = side * side;
inline constexpr int runs = 160;
inline constexpr int steps = 600;
inline constexpr double speed = 0.1;
inline constexpr double viscosity = 0.1;

struct Run {
  std::vector<float> fluid = std::vector<float>(cells);  ///< 1 or 0
  std::vector<float> flow =
      std::vector<float>(2 * cells);  ///< right and down, over the wind's speed

  /// The tunnel is the same upside down, so this is a second run for nothing.
  Run mirrored() const {
    Run other;
    for (int i = 0; i < cells; ++i) {
      const int from = (side - 1 - i / side) * side + i % side;
      other.fluid[i] = fluid[from];
      other.flow[2 * i] = flow[2 * from];
      other.flow[2 * i + 1] = -flow[2 * from + 1];
    }
    return other;
  }
};

/// An ellipse or a box, of any proportions and at any angle.
inline std::vector<float> random_obstacle(Random& random) {
  const double centre_x = random.real(9, 18);
  const double centre_y = random.real(10, 21);
  const double length = random.real(3, 6);
  const double width = random.real(1.5, 4);
  const double angle = random.real(0, std::numbers::pi);
  const double power = random.integer(0, 1) == 0 ? 2 : 8;
  std::vector<float> fluid(cells);
  for (int row = 0; row < side; ++row) {
    for (int col = 0; col < side; ++col) {
      const double x = col - centre_x;
      const double y = row - centre_y;
      const double along = (x * std::cos(angle) + y * std::sin(angle)) / length;
      const double across = (y * std::cos(angle) - x * std::sin(angle)) / width;
      fluid[row * side + col] = std::pow(along, power) + std::pow(across, power) > 1 ? 1 : 0;
    }
  }
  return fluid;
}

/// A frame of moving cells lets the wind in on the left and out on the right.
inline Run solve(const std::vector<float>& fluid, int step_count = steps) {
  using namespace d2q9;
  constexpr int framed = side + 2;
  const auto in_frame = [](int i) { return (i / side + 1) * framed + i % side + 1; };
  std::vector<Cell> kinds(framed * framed, Cell::moving);
  for (int i = 0; i < cells; ++i) kinds[in_frame(i)] = fluid[i] == 1 ? Cell::fluid : Cell::wall;
  const Lattice lattice{kinds.data(), framed, framed, flow_with(viscosity, speed)};

  std::vector<double> start;
  for (int q = 0; q < directions; ++q) {
    start.insert(start.end(), lattice.size(), equilibrium(q, {.density = 1, .ux = speed}));
  }
  std::vector<double> end(start.size());
  lattice.run(start.data(), end.data(), step_count);

  Run run{.fluid = fluid};
  for (int i = 0; i < cells; ++i) {
    const Moments moments = lattice.moments_at(end.data(), in_frame(i));
    run.flow[2 * i] = moments.ux / speed;
    run.flow[2 * i + 1] = moments.uy / speed;
  }
  return run;
}

/// Solved once for a whole check, since that takes longer than the training. A seed decides which
/// of them are kept back for the test.
inline const std::vector<Run>& library() {
  static const std::vector<Run> solved = [] {
    std::vector<Run> all(runs);
    const auto solve_one = [&](std::size_t i, std::size_t) {
      Random random(i);
      all[i] = solve(random_obstacle(random));
    };
    in_parallel(runs, solve_one, 1);
    return all;
  }();
  return solved;
}

}  // namespace warpcamp::harness::tunnel
