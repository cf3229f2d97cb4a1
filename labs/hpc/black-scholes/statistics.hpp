// Tests of Monte Carlo estimates. Each rests on an inequality that holds for any number of draws,
// not on the normal approximation, so honest code fails one with a chance below 1e-12.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <span>

#include "pricing.hpp"

namespace warpcamp::harness::pricing {

/// How far the mean of so many draws can stray from the put's price. The chance of more is under
/// 2 exp(-42), which leaves room for a million options in a case.
inline double widest_miss(const Model& model, double draws) {
  constexpr double exponent = 42;
  // Bernstein's inequality, for a payoff from 0 to the strike.
  const double of_range = model.strike * exponent / (3 * draws);
  const double bernstein =
      of_range + std::hypot(of_range, model.deviation() * std::sqrt(2 * exponent / draws));
  // Gaussian concentration, for a payoff whose slope in z is at most strike * spread.
  return std::min(bernstein, model.strike * model.spread * std::sqrt(2 * exponent / draws));
}

enum class Scatter { honest, too_narrow, too_wide };

inline constexpr std::size_t least_scores = 512;

/// Judges at least `least_scores` independent errors, each in units of its standard error and
/// from at least 100 draws of an option near the money.
inline Scatter judge_scatter(std::span<const double> scores) {
  // By Chebyshev's inequality at most a quarter are expected past 2. By Hoeffding's, 0.17 more
  // than that has a chance under exp(-2 * 512 * 0.17^2).
  const auto far = std::ranges::count_if(scores, [](double z) { return !(std::abs(z) <= 2); });
  if (static_cast<double>(far) > 0.42 * static_cast<double>(scores.size()))
    return Scatter::too_wide;

  // Half the squared difference of a pair has a mean of 1, and a mean square under 3.2. By Maurer's
  // inequality, a mean below 0.1 over 256 pairs has a chance under exp(-256 * 0.9^2 / 6.4).
  double sum = 0;
  for (std::size_t i = 1; i < scores.size(); i += 2) sum += std::pow(scores[i] - scores[i - 1], 2);
  return sum < 0.1 * static_cast<double>(scores.size()) ? Scatter::too_narrow : Scatter::honest;
}

}  // namespace warpcamp::harness::pricing
