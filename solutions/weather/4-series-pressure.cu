// Replace pow by its binomial series. pow has to serve any base and any exponent, but here the
// exponent is fixed and the base is nearly always within a few percent of 1.
#include "fused_sweep.cuh"

struct NearlyRestingGas {
  static constexpr int terms = 9;
  static constexpr double reach = 1.0 / 32;  // The first term left out is then below 2^-58.

  // (1 + x)^r - 1 = r x (1 + (r - 1) / 2 x (1 + (r - 2) / 3 x (...))), multiplied out.
  template <int term>
  __device__ static double series_from(double coefficient, double x) {
    if constexpr (term == terms) {
      return coefficient;
    } else {
      constexpr double ratio = (lab::heat_ratio - term) / (term + 1);
      return fma(x, series_from<term + 1>(coefficient * ratio, x), coefficient);
    }
  }

  __device__ static double pressure_rise(double excess) {
    if (fabs(excess) > reach) return lab::IdealGas::pressure_rise(excess);
    return excess * series_from<1>(lab::heat_ratio, excess);
  }
};

void lab::weather(double* state, const Rest* rest, double* peak_winds, Grid grid, int steps,
                  Gpu& gpu) {
  fused_forecast<NearlyRestingGas>(state, rest, peak_winds, grid, steps, gpu);
}
