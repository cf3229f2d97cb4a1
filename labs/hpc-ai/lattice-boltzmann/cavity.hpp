// The lid-driven cavity: a square box of fluid, whose top slides to the right.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <vector>

#include <warpcamp/lab/plot.hpp>

#include "d2q9_solver.hpp"

namespace warpcamp::harness::cavity {

inline constexpr int inside = 64;  // cells of fluid along a side
inline constexpr int side = inside + 2;
inline constexpr double reynolds = 100;
inline constexpr double lid_speed = 0.1;
inline constexpr int steps = 10 * 640;  // the lid crosses the box ten times
inline constexpr double allowed_error = 0.02;

inline d2q9::Flow flow() { return d2q9::flow_with(lid_speed * inside / reynolds, lid_speed); }

inline d2q9::Cell cell_at(std::size_t index) {
  const std::size_t row = index / side;
  const std::size_t col = index % side;
  if (row == 0) return d2q9::Cell::moving;
  return row == side - 1 || col == 0 || col == side - 1 ? d2q9::Cell::wall : d2q9::Cell::fluid;
}

/// A place along a centre line, from the bottom or the left, and the velocity across the line there
/// as a share of the lid's. Positive is right, or up.
struct Point {
  double place;
  double velocity;
};

// Re = 100 in tables I and II of U. Ghia, K. N. Ghia and C. T. Shin, "High-Re solutions for
// incompressible flow using the Navier-Stokes equations and a multigrid method", Journal of
// Computational Physics 48 (1982), without the points on the walls.
using Table = std::array<Point, 15>;
inline constexpr Table ghia_vertical = {{{0.0547, -0.03717},
                                         {0.0625, -0.04192},
                                         {0.0703, -0.04775},
                                         {0.1016, -0.06434},
                                         {0.1719, -0.10150},
                                         {0.2813, -0.15662},
                                         {0.4531, -0.21090},
                                         {0.5000, -0.20581},
                                         {0.6172, -0.13641},
                                         {0.7344, 0.00332},
                                         {0.8516, 0.23151},
                                         {0.9531, 0.68717},
                                         {0.9609, 0.73722},
                                         {0.9688, 0.78871},
                                         {0.9766, 0.84123}}};
inline constexpr Table ghia_horizontal = {{{0.0625, 0.09233},
                                           {0.0703, 0.10091},
                                           {0.0781, 0.10890},
                                           {0.0938, 0.12317},
                                           {0.1563, 0.16077},
                                           {0.2266, 0.17507},
                                           {0.2344, 0.17527},
                                           {0.5000, 0.05454},
                                           {0.8047, -0.24533},
                                           {0.8594, -0.22445},
                                           {0.9063, -0.16914},
                                           {0.9453, -0.10313},
                                           {0.9531, -0.08864},
                                           {0.9609, -0.07391},
                                           {0.9688, -0.05906}}};

/// The velocities on the two centre lines of a cavity's populations.
class CentreLines {
 public:
  explicit CentreLines(const float* f) {
    const d2q9::Lattice lattice{nullptr, side, side, flow()};
    const auto at = [&](int row, int col) { return lattice.moments_at(f, row * side + col); };
    // A wall lies half way between two cells, and so does each centre line.
    constexpr int middle = inside / 2;
    for (int i = 0; i < inside; ++i) {
      const double place = (i + 0.5) / inside;
      const double right = at(inside - i, middle).ux + at(inside - i, middle + 1).ux;
      const double down = at(middle, i + 1).uy + at(middle + 1, i + 1).uy;
      add(vertical_, {place, right / 2 / lid_speed});
      add(horizontal_, {place, -down / 2 / lid_speed});
    }
  }

  /// The largest difference from the published values, as a share of the lid's speed.
  double error() const {
    return std::max(error_of(vertical_, ghia_vertical), error_of(horizontal_, ghia_horizontal));
  }

  Picture chart() const {
    Curve published{.name = "Ghia et al.", .dots = true};
    for (const Point& point : ghia_vertical) add(published, point);
    for (const Point& point : ghia_horizontal) add(published, point);
    return line_chart({vertical_, horizontal_, published},
                      {.x = "place along the line", .y = "velocity / lid speed"});
  }

 private:
  static void add(Curve& curve, const Point& point) {
    curve.x.push_back(point.place);
    curve.y.push_back(point.velocity);
  }

  static double error_of(const Curve& line, const Table& table) {
    double largest = 0;
    for (const auto& [place, velocity] : table) {
      const double position = place * inside - 0.5;
      const auto i = static_cast<std::size_t>(position);
      const double ours = std::lerp(line.y[i], line.y[i + 1], position - i);
      if (std::isnan(ours)) return INFINITY;
      largest = std::max(largest, std::abs(ours - velocity));
    }
    return largest;
  }

  Curve vertical_{.name = "rightward, on the vertical line"};
  Curve horizontal_{.name = "upward, on the horizontal line"};
};

}  // namespace warpcamp::harness::cavity
