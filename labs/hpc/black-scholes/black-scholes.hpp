#pragma once

#include <warpcamp/lab/gpu.hpp>

namespace lab {

/// The right to buy (a call) or to sell (a put) a share for `strike`, `years` from now.
struct Option {
  float spot;  ///< the share's price today
  float strike;
  float rate;        ///< of interest a year, compounded continuously
  float volatility;  ///< the standard deviation of the price's logarithm after a year
  float years;
};

/// Sets calls[i] and puts[i] to the Black-Scholes prices of options[i], in closed form.
///
/// Sets estimates[i] to a Monte Carlo estimate of puts[i]: the mean over `paths` standard normal
/// draws z of exp(-rate * years) * max(strike - price, 0), where
///   price = spot * exp((rate - volatility^2 / 2) * years + volatility * sqrt(years) * z).
/// All n * paths draws must be independent. Use any good generator, started from `seed`, so that
/// another seed gives other estimates.
///
/// The arrays are device pointers with n elements, and the outputs start out holding garbage.
/// n and paths are from 1 to 2^24. Every member of an option is above 0.
void black_scholes(const Option* options, float* calls, float* puts, float* estimates, int n,
                   int paths, unsigned long long seed, Gpu& gpu);

}  // namespace lab
