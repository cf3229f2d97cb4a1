// Synthetic pictures of storms from above, made by a toy model of a vortex. They are not
// observations, and a network that learns from them says nothing about real weather.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <functional>
#include <numbers>

#include <warpcamp/lab/random.hpp>

#include "cyclone.hpp"

namespace warpcamp::harness {

class Storms {
 public:
  enum class Mix {
    natural,  ///< the stronger, the rarer
    even,     ///< the grades take turns, so that even the rarest can be tested well
  };

  Storms(Mix mix, int side, Random& random)
      : mix_(mix), side_(side), trait_(random.reals(0, 1)), noise_(random.reals(-1, 1)) {}

  /// The share of all storms that have this grade.
  static double frequency(int grade) { return weaker_than(grade + 1) - weaker_than(grade); }

  int grade(std::size_t storm) const {
    return static_cast<int>(std::ranges::upper_bound(lowest_knots, knots(storm)) -
                            lowest_knots.begin() - 1);
  }

  /// How high the cloud stands, from 0 to 1, at element `index` of the pictures.
  double pixel(std::size_t index) const {
    const std::size_t storm = index / side_ / side_;
    const auto between = [&](int trait, double low, double high) {
      return std::lerp(low, high, trait_(traits * storm + trait));
    };
    const double x = (index % side_ + 0.5) / side_ - between(1, 0.42, 0.58);
    const double y = (index / side_ % side_ + 0.5) / side_ - between(2, 0.42, 0.58);
    // Clouds tell the wind only roughly, so neighbouring grades overlap.
    const double strength = knots(storm) / 170 * between(3, 0.85, 1.15);
    const double radius = std::sqrt(x * x + y * y) / between(4, 0.06, 0.12);

    // A Rankine vortex, with the slower decay outside its core that is usual for storms.
    const double wind = strength * (radius < 1 ? radius : 1 / std::sqrt(radius));
    // Two bands, which a stronger storm winds more tightly, and a faint eye that it clears.
    const double turn = std::atan2(y, x) + between(5, 0, std::numbers::pi);
    const double bands = std::cos(2 * turn + (2 + 5 * strength) * std::log(radius + 1));
    const double core = (1 - strength) * 0.3 / (1 + radius * radius);
    const double cloud = wind * (1 + 0.5 * bands * radius / (radius + 2)) + core;
    return std::clamp(cloud + between(6, 0.04, 0.1) + 0.08 * noise_(index), 0.0, 1.0);
  }

 private:
  static constexpr int traits = 7;
  // Depression, tropical storm, and hurricanes of categories 1 and 2, 3 and 4, and 5.
  static constexpr std::array<double, lab::grades> lowest_knots = {20, 34, 64, 96, 137};
  static constexpr double mean_excess = 28;  // knots over the lowest, exponentially distributed
  static constexpr double most_knots = 180;

  static double weaker_than(int grade) {
    if (grade == lab::grades) return 1;
    return 1 - std::exp((lowest_knots[0] - lowest_knots[grade]) / mean_excess);
  }

  double knots(std::size_t storm) const {
    double rank = trait_(traits * storm);
    if (mix_ == Mix::even) {
      const int turn = static_cast<int>(storm % lab::grades);
      rank = weaker_than(turn) + rank * frequency(turn);
    }
    return std::min(lowest_knots[0] - mean_excess * std::log1p(-rank), most_knots);
  }

  Mix mix_;
  std::size_t side_;
  std::function<double(std::size_t)> trait_;
  std::function<double(std::size_t)> noise_;
};

}  // namespace warpcamp::harness
