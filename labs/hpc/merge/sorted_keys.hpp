// The cases' keys. They are running sums of random gaps, so nothing has to be sorted.
#pragma once

#include <algorithm>
#include <climits>
#include <cstddef>
#include <span>
#include <string_view>

#include <warpcamp/lab/random.hpp>

namespace warpcamp::harness::runs {

// In a case with no name, both runs are spread over all the ints.
inline constexpr const char* small_keys = "keys under 100";
inline constexpr const char* equal_keys = "equal keys";
inline constexpr const char* extreme_keys = "extreme keys";
inline constexpr const char* bursts = "bursts";
inline constexpr const char* a_below_b = "a below b";
inline constexpr const char* b_below_a = "b below a";

struct KeyRange {
  double low;
  double high;
};

inline KeyRange range_of(std::string_view kind, bool is_a) {
  if (kind == small_keys) return {0, 99};
  if (kind == equal_keys) return {7, 7};
  if (kind == (is_a ? a_below_b : b_below_a)) return {INT_MIN, -1};
  if (kind == (is_a ? b_below_a : a_below_b)) return {0, INT_MAX};
  // The half of these that does not fit becomes INT_MIN or INT_MAX, so no key can serve as a mark.
  if (kind == extreme_keys) return {2.0 * INT_MIN, 2.0 * INT_MAX};
  return {INT_MIN, INT_MAX};
}

/// A function that fills a span with the keys of one run.
inline auto sorted_keys(std::string_view kind, bool is_a, Random& random) {
  // Bursts are like the times in a log: about a thousand keys close together, and then a pause.
  const double burst = kind == bursts ? 1000 : 1;
  return [range = range_of(kind, is_a), burst, real = random.reals(0, 1)](std::span<int> keys) {
    const double mean_gap = (range.high - range.low) / static_cast<double>(keys.size() + 1);
    const double highest = std::min<double>(range.high, INT_MAX);
    double key = range.low;
    for (std::size_t i = 0; i < keys.size(); ++i) {
      const double draw = real(i) * burst;
      key += draw < 1 ? 2 * draw * burst * mean_gap : 1;
      keys[i] = static_cast<int>(std::clamp<double>(key, INT_MIN, highest));
    }
  };
}

}  // namespace warpcamp::harness::runs
