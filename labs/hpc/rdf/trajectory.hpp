#pragma once

#include <array>
#include <cstddef>
#include <vector>

namespace warpcamp::harness {

/// Positions of atoms in a periodic box with right angles, frame after frame.
struct Trajectory {
  std::size_t frames = 0;
  std::size_t atoms = 0;
  std::array<std::vector<float>, 3> positions;  ///< x, y and z, each frames by atoms
  std::vector<float> boxes;                     ///< frames by three sides

  bool operator==(const Trajectory&) const = default;
};

}  // namespace warpcamp::harness
