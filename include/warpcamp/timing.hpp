#pragma once

#include <algorithm>
#include <cstddef>
#include <stdexcept>
#include <vector>

namespace warpcamp {

/// The seconds that the host has to submit work, before the GPU starts on it and a sample begins.
inline constexpr double usual_head_start = 200e-6;

/// A summary of repeated samples, in seconds.
struct Timing {
  double median = 0;
  double fastest = 0;
  double spread = 0;  ///< the range of the middle half of the samples, as a share of the median
  std::size_t samples = 0;

  /// The rate of `work` (bytes, flops) done in one call.
  double per_second(double work) const { return work / median; }
};

inline Timing summarize(std::vector<double> seconds) {
  if (seconds.empty()) throw std::invalid_argument("summarize needs at least one sample");
  std::sort(seconds.begin(), seconds.end());
  const auto quantile = [&](double share) {
    const double position = share * static_cast<double>(seconds.size() - 1);
    const auto below = static_cast<std::size_t>(position);
    const std::size_t above = std::min(below + 1, seconds.size() - 1);
    const double weight = position - static_cast<double>(below);
    return seconds[below] + weight * (seconds[above] - seconds[below]);
  };
  const double median = quantile(0.5);
  return {.median = median,
          .fastest = seconds.front(),
          .spread = median > 0 ? (quantile(0.75) - quantile(0.25)) / median : 0,
          .samples = seconds.size()};
}

}  // namespace warpcamp
