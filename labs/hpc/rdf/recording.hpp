// Makes a case of the user's trajectory, however large it is and whatever the shape of its cell.
#pragma once

#include <algorithm>
#include <cmath>
#include <memory>
#include <numeric>
#include <string>
#include <warpcamp/lab/case.hpp>
#include <warpcamp/lab/random.hpp>

#include "trajectory.hpp"

namespace warpcamp::harness {

struct Recording {
  Trajectory trajectory;
  double kept = 1;  ///< the share of the file's atoms
  bool is_cut_out = false;
};

inline double pairs_in(std::size_t frames, std::size_t atoms) {
  return 0.5 * static_cast<double>(frames * atoms) * static_cast<double>(atoms - 1);
}

/// The labs' function knows only right angles. Any cell's atoms fold into a brick of the same
/// volume, which is then put in a box twice its size, where it meets no image of itself. The
/// pairs that this loses at the faces are a known share, by which g(r) is corrected.
inline void cut_out_bricks(Trajectory& trajectory) {
  auto& [xs, ys, zs] = trajectory.positions;
  for (std::size_t i = 0; i < xs.size(); ++i) {
    const float* side = &trajectory.boxes[i / trajectory.atoms * 3];
    const float* slant = &trajectory.slants[i / trajectory.atoms * 3];
    const double up = std::floor(double{zs[i]} / side[2]);
    const double y = ys[i] - up * slant[2];
    const double across = std::floor(y / side[1]);
    const double x = xs[i] - up * slant[1] - across * slant[0];
    xs[i] = static_cast<float>(x - std::floor(x / side[0]) * side[0]);
    ys[i] = static_cast<float>(y - across * side[1]);
    zs[i] = static_cast<float>(zs[i] - up * side[2]);
  }
  for (float& side : trajectory.boxes) side *= 2;
  trajectory.slants.clear();
}

/// Atoms are chosen at random, which leaves g(r) as it is. Every third might be all the oxygens.
inline Trajectory part_of(const Trajectory& whole, std::size_t frames, std::size_t atoms) {
  std::vector<std::size_t> chosen(whole.atoms);
  std::iota(chosen.begin(), chosen.end(), 0);
  std::ranges::sort(chosen, {}, Random(0).bits());
  chosen.resize(atoms);
  std::ranges::sort(chosen);
  Trajectory part{frames, atoms, {}, whole.boxes};
  part.boxes.resize(3 * frames);
  for (std::size_t axis = 0; axis < 3; ++axis) {
    for (std::size_t i = 0; i < frames * atoms; ++i)
      part.positions[axis].push_back(
          whole.positions[axis][i / atoms * whole.atoms + chosen[i % atoms]]);
  }
  return part;
}

inline std::size_t frames_within(double most_pairs, std::size_t atoms, std::size_t wanted) {
  return static_cast<std::size_t>(
      std::clamp<double>(most_pairs / pairs_in(1, std::max<std::size_t>(atoms, 2)), 1, wanted));
}

/// As many of the `wanted` frames as have `most_pairs`, or else as many atoms of the first.
inline Case case_within(double most_pairs, const Recording& whole, std::size_t wanted) {
  using std::to_string;
  const std::size_t all_atoms = whole.trajectory.atoms;
  const std::size_t frames = frames_within(most_pairs, all_atoms, wanted);
  const std::size_t atoms =
      std::min(all_atoms, static_cast<std::size_t>(std::sqrt(2 * most_pairs)));
  const double kept = static_cast<double>(atoms) / static_cast<double>(all_atoms);
  Case test_case{.sizes = {frames, atoms},
                 .seconds = 300,
                 .content = std::make_shared<const Recording>(
                     Recording{part_of(whole.trajectory, frames, atoms), kept, whole.is_cut_out})};
  if (frames < wanted || atoms < all_atoms) {
    test_case.note = "This device takes " + to_string(std::llround(most_pairs / 1e6)) +
                     " million pairs, so this uses " + to_string(frames) + " of " +
                     to_string(wanted) + " frames, and " + to_string(atoms) + " of " +
                     to_string(all_atoms) + " atoms. ";
  }
  if (whole.is_cut_out) {
    test_case.note +=
        "The cell is triclinic, so your code gets its atoms as a brick in a larger box, and g(r) "
        "is corrected for the pairs that this loses.";
  }
  return test_case;
}

}  // namespace warpcamp::harness
