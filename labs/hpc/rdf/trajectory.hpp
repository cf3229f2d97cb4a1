#pragma once

#include <array>
#include <cstddef>
#include <vector>

namespace warpcamp::harness {

/// Positions of atoms in a periodic cell, frame after frame.
struct Trajectory {
  std::size_t frames = 0;
  std::size_t atoms = 0;
  std::array<std::vector<float>, 3> positions;  ///< x, y and z, each frames by atoms
  std::vector<float> boxes;                     ///< frames by three sides
  /// Empty if all cells have right angles. If not, a cell's edges are (x side, 0, 0),
  /// (slant 0, y side, 0) and (slant 1, slant 2, z side).
  std::vector<float> slants;

  bool operator==(const Trajectory&) const = default;
};

}  // namespace warpcamp::harness
