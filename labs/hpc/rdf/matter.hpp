// The trajectories that the cases are made of. Lengths are in angstroms.
#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <string_view>

#include <warpcamp/lab/random.hpp>

#include "trajectory.hpp"

namespace warpcamp::harness::matter {

// A case with no name is a gas that fills its box.
inline constexpr const char* wandering = "atoms outside the box";
inline constexpr const char* huddled = "two atoms in one place";
inline constexpr const char* crystal = "argon crystal";

/// Atoms at random, from `low` to `high` times each side, in a box that is no cube and that changes
/// from frame to frame, as it does at constant pressure.
inline Trajectory make_gas(std::size_t frames, std::size_t atoms, double low, double high,
                           Random& random) {
  constexpr double volume_per_atom = 50;
  constexpr std::array proportions = {1.04, 0.96, 1.0};
  const double mean_side = std::cbrt(volume_per_atom * static_cast<double>(atoms));
  const auto swelling = random.reals(0.99, 1.01);
  Trajectory gas{frames, atoms};
  for (std::size_t frame = 0; frame < frames; ++frame) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const double side = mean_side * proportions[axis] * swelling(3 * frame + axis);
      const auto place = random.reals(low * side, high * side);
      gas.boxes.push_back(static_cast<float>(side));
      for (std::size_t i = 0; i < atoms; ++i) gas.positions[axis].push_back(place(i));
    }
  }
  return gas;
}

/// Face-centred cubic, with atoms that shake about their sites. `atoms` is four times a cube.
inline Trajectory make_crystal(std::size_t frames, std::size_t atoms, Random& random) {
  constexpr double cell_side = 5.26;
  const auto cells =
      static_cast<std::size_t>(std::lround(std::cbrt(static_cast<double>(atoms) / 4)));
  Trajectory solid{frames, atoms};
  solid.boxes.assign(3 * frames, static_cast<float>(cell_side * static_cast<double>(cells)));
  for (std::size_t axis = 0, stride = 4; axis < 3; ++axis, stride *= cells) {
    const auto shake = random.reals(-0.2, 0.2);
    for (std::size_t i = 0; i < frames * atoms; ++i) {
      // A cell has an atom at its corner, and one in the middle of the face across each axis.
      const std::size_t cell = i % atoms / stride % cells;
      const bool is_halfway = i % 4 != 3 && i % 4 != axis;
      const double site = cell_side * (static_cast<double>(cell) + (is_halfway ? 0.75 : 0.25));
      solid.positions[axis].push_back(site + shake(2 * i) + shake(2 * i + 1));
    }
  }
  return solid;
}

inline Trajectory make(std::string_view kind, std::size_t frames, std::size_t atoms,
                       Random& random) {
  if (kind == crystal) return make_crystal(frames, atoms, random);
  if (kind == wandering) return make_gas(frames, atoms, -2, 3, random);
  if (kind != huddled) return make_gas(frames, atoms, 0, 1, random);
  Trajectory huddle = make_gas(frames, atoms, 0.4, 0.6, random);
  for (auto& axis : huddle.positions) axis[1] = axis[0];
  return huddle;
}

}  // namespace warpcamp::harness::matter
