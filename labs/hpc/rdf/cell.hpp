// The shape of a periodic cell, and the axes in which it is simplest.
#pragma once

#include <array>
#include <cmath>

namespace warpcamp::harness {

struct UnitCell {
  using Vector = std::array<double, 3>;

  std::array<Vector, 3> edges{};  ///< the first along x, and the second in the plane of x and y
  std::array<Vector, 3> axes = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};  ///< in the file's coordinates

  static double dot(const Vector& a, const Vector& b) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
  }

  /// The cosines are of the angles opposite each edge. Those that close no cell give NaN or 0.
  static UnitCell from_angles(const Vector& lengths, const Vector& cosines) {
    const auto [a, b, c] = lengths;
    const double sine = std::sqrt(1 - cosines[2] * cosines[2]);
    const double x = c * cosines[1];
    const double y = c * (cosines[0] - cosines[1] * cosines[2]) / sine;
    return {{{{a, 0, 0}, {b * cosines[2], b * sine, 0}, {x, y, std::sqrt(c * c - x * x - y * y)}}}};
  }

  /// For edges that point anywhere, by Gram and Schmidt's method.
  static UnitCell from_edges(const std::array<Vector, 3>& given) {
    UnitCell cell;
    for (std::size_t i = 0; i < 3; ++i) {
      Vector rest = given[i];
      for (std::size_t earlier = 0; earlier < i; ++earlier) {
        cell.edges[i][earlier] = dot(given[i], cell.axes[earlier]);
        for (std::size_t k = 0; k < 3; ++k)
          rest[k] -= cell.edges[i][earlier] * cell.axes[earlier][k];
      }
      cell.edges[i][i] = std::sqrt(dot(rest, rest));
      for (std::size_t k = 0; k < 3; ++k) cell.axes[i][k] = rest[k] / cell.edges[i][i];
    }
    return cell;
  }
};

}  // namespace warpcamp::harness
