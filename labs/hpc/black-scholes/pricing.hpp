// What is known exactly about an option, in double.
#pragma once

#include <algorithm>
#include <cmath>
#include <numbers>

#include "black-scholes.hpp"

namespace warpcamp::harness::pricing {

inline double normal_cdf(double x) { return std::erfc(-x / std::numbers::sqrt2) / 2; }

/// In today's money the put pays max(strike - spot * exp(spread * z - spread^2 / 2), 0).
struct Model {
  double spot;
  double strike;  ///< discounted to today, and so the most that the put can pay
  double spread;

  static Model of(const lab::Option& option) {
    const double years = option.years;
    return {option.spot, option.strike * std::exp(-option.rate * years),
            option.volatility * std::sqrt(years)};
  }

  double d1() const { return std::log(spot / strike) / spread + spread / 2; }
  double d2() const { return d1() - spread; }
  double call() const { return spot * normal_cdf(d1()) - strike * normal_cdf(d2()); }
  double put() const { return strike * normal_cdf(-d2()) - spot * normal_cdf(-d1()); }

  /// The standard deviation of what the put pays.
  double deviation() const {
    const double mean_square = strike * strike * normal_cdf(-d2()) -
                               2 * strike * spot * normal_cdf(-d1()) +
                               spot * spot * std::exp(spread * spread) * normal_cdf(-d1() - spread);
    return std::sqrt(std::max(mean_square - put() * put(), 0.0));
  }
};

}  // namespace warpcamp::harness::pricing
