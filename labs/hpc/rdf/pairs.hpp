// The histogram of distances on the CPU, and what a physicist makes of it.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <mutex>
#include <numbers>
#include <span>
#include <vector>

#include <warpcamp/lab/problem.hpp>

namespace warpcamp::harness {

inline constexpr std::size_t distance_bins = 2000;

using Counts = std::vector<unsigned long long>;

/// The inputs of one call.
struct Frames {
  std::array<const float*, 3> positions;
  const float* boxes;
  std::size_t frames;
  std::size_t atoms;
  double bin_width;
  double kept = 1;          ///< the share of the matter's atoms that these are
  bool is_cut_out = false;  ///< they fill only a brick with half the box's sides
};

/// The bins end at half the shortest side. Farther out, a sphere no longer fits in the box.
inline float bin_width_for(std::span<const float> boxes) {
  return std::ranges::min(boxes) / (2 * distance_bins);
}

inline constexpr auto nearest_image = [](double offset, double side) {
  return offset - side * std::rint(offset / side);
};

/// How far a distance that was worked out in float can be from the true one.
inline double distance_error(const Frames& input) {
  double farthest = 0;
  for (const float* axis : input.positions) {
    for (const float coordinate : std::span(axis, input.frames * input.atoms)) {
      farthest = std::max<double>(farthest, std::abs(coordinate));
    }
  }
  const double side = std::ranges::max(std::span(input.boxes, 3 * input.frames));
  // On each axis, up to four roundings are of numbers as large as the farthest coordinate, and six
  // of numbers as large as the box, whether the atoms or their offset are moved into it. Eight more
  // cover the squares, an approximate root and the division, on at most half a side.
  return float_roundoff * (std::numbers::sqrt3 * (4 * farthest + 6 * side) + 4 * side);
}

/// The histogram with every distance shortened by a margin, and with every one lengthened by it.
/// A right answer lies between the two.
struct Bracket {
  Counts shortened = Counts(distance_bins);
  Counts lengthened = Counts(distance_bins);
};

/// `fold` gives the offset that counts along one axis, from the plain one and the box's side.
template <class Fold>
Bracket count_pairs(const Frames& input, double margin, const Fold& fold) {
  const auto bin_of = [per_length = 1 / input.bin_width](double distance) {
    return static_cast<int>(std::clamp<double>(distance * per_length, 0, distance_bins));
  };
  Bracket total;
  std::mutex mutex;
  const auto count_partners = [&](std::size_t first, std::size_t last) {
    Bracket own{Counts(distance_bins + 1), Counts(distance_bins + 1)};  // the last is for the rest
    for (std::size_t i = first; i < last; ++i) {
      const std::size_t frame = i / input.atoms;
      for (std::size_t j = frame * input.atoms; j < i; ++j) {
        const auto along = [&](std::size_t axis) {
          const float* coordinates = input.positions[axis];
          const double offset =
              fold(double{coordinates[i]} - coordinates[j], input.boxes[3 * frame + axis]);
          return offset * offset;
        };
        const double distance = std::sqrt(along(0) + along(1) + along(2));
        own.shortened[bin_of(distance - margin)] += 2;
        own.lengthened[bin_of(distance + margin)] += 2;
      }
    }
    const std::scoped_lock lock(mutex);
    for (std::size_t bin = 0; bin < distance_bins; ++bin) {
      total.shortened[bin] += own.shortened[bin];
      total.lengthened[bin] += own.lengthened[bin];
    }
  };
  in_parallel(input.frames * input.atoms, count_partners, 256);
  return total;
}

/// Atoms for each unit of volume, averaged over the frames.
inline double density(const Frames& input) {
  double sum = 0;
  for (const float* box = input.boxes; box < input.boxes + 3 * input.frames; box += 3) {
    sum += static_cast<double>(input.atoms) / (double{box[0]} * box[1] * box[2]);
  }
  return sum / static_cast<double>(input.frames) * (input.is_cut_out ? 8 : 1);
}

/// The share of an atom's neighbours at distance r that lie in its brick, averaged over the frames.
inline double share_in_brick(const Frames& input, double r) {
  double sum = 0;
  for (const float* box = input.boxes; box < input.boxes + 3 * input.frames; box += 3) {
    // The mean of (1 - |x|)(1 - |y|)(1 - |z|) over a sphere, in units of the brick's sides.
    const double x = 2 * r / box[0];
    const double y = 2 * r / box[1];
    const double z = 2 * r / box[2];
    sum +=
        1 - (x + y + z) / 2 + (2 * (x * y + y * z + z * x) / 3 - x * y * z / 4) / std::numbers::pi;
  }
  return sum / static_cast<double>(input.frames);
}

/// g(r): the counts, over those of an ideal gas. Each value takes in `merged` bins.
inline std::vector<double> radial_distribution(const Frames& input,
                                               std::span<const unsigned long long> counts,
                                               std::size_t merged = 1) {
  const double width = input.bin_width * static_cast<double>(merged);
  const double per_volume = static_cast<double>(input.frames * input.atoms) * density(input);
  std::vector<double> g(counts.size() / merged);
  for (std::size_t bin = 0; bin < counts.size(); ++bin) {
    g[bin / merged] += static_cast<double>(counts[bin]);
  }
  for (std::size_t shell = 0; shell < g.size(); ++shell) {
    const double inner = static_cast<double>(shell) * width;
    const double volume =
        4 * std::numbers::pi / 3 * (std::pow(inner + width, 3) - std::pow(inner, 3));
    g[shell] /=
        per_volume * volume * (input.is_cut_out ? share_in_brick(input, inner + width / 2) : 1);
  }
  return g;
}

/// The pair entropy of an atom, in units of Boltzmann's constant, with g taken as 0 below `from`.
inline double pair_entropy(const Frames& input, std::span<const double> g, double from) {
  double integral = 0;
  for (std::size_t bin = 0; bin < g.size(); ++bin) {
    const double r = static_cast<double>(bin) * input.bin_width;
    const double value = r < from ? 0 : g[bin];
    integral += ((value > 0 ? value * std::log(value) : 0) - value + 1) * r * r * input.bin_width;
  }
  return -2 * std::numbers::pi * density(input) / input.kept * integral;
}

}  // namespace warpcamp::harness
