// Compares a result with a reference, element by element.
#pragma once

#include <cmath>
#include <cstddef>
#include <ranges>
#include <stdexcept>
#include <type_traits>

namespace warpcamp {

/// The error allowed in each element. The default allows none.
struct Tolerance {
  double absolute = 0;
  double relative = 0;  ///< a share of the expected value, added to `absolute`

  bool admits(double actual, double expected) const {
    if (std::isinf(expected)) return actual == expected;
    // Asked this way round, the answer for NaN is no.
    return std::abs(actual - expected) <= absolute + relative * std::abs(expected);
  }
};

struct Comparison {
  std::size_t wrong = 0;        ///< how many elements are outside the tolerance
  std::size_t first_wrong = 0;  ///< meaningful when there are any
  double largest_error = 0;     ///< NaN if any element is

  explicit operator bool() const { return wrong == 0; }
};

/// Compares two host arrays of equal length. NaN never passes. Integers must be equal.
template <std::ranges::random_access_range Actual, std::ranges::random_access_range Expected>
Comparison compare(const Actual& actual, const Expected& expected, Tolerance tolerance = {}) {
  const std::size_t size = std::ranges::size(actual);
  if (size != std::ranges::size(expected)) {
    throw std::length_error("compare needs arrays of the same length");
  }
  Comparison result;
  for (std::size_t i = 0; i < size; ++i) {
    const auto got = std::ranges::begin(actual)[i];
    const auto wanted = std::ranges::begin(expected)[i];
    const double error = std::abs(static_cast<double>(got) - static_cast<double>(wanted));
    bool right = false;
    if constexpr (std::is_integral_v<decltype(got)> && std::is_integral_v<decltype(wanted)>) {
      right = got == wanted;  // A double cannot tell large 64-bit values apart.
    } else {
      right = tolerance.admits(static_cast<double>(got), static_cast<double>(wanted));
    }
    if (!right && result.wrong++ == 0) result.first_wrong = i;
    if (error > result.largest_error || (!right && std::isnan(error))) result.largest_error = error;
  }
  return result;
}

}  // namespace warpcamp
