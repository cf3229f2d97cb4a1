#pragma once

#include <algorithm>

#include <warpcamp/lab/problem.hpp>

#include "debug.hpp"

namespace warpcamp::harness {

struct SmoothTwice {
  using Function = decltype(lab::debug);
  static constexpr const char* size_names[] = {"n"};

  // The starter's bugs show in turn, as the cases grow: the overrun at 1 sample, the race at 2, and
  // the launch past 1,024 blocks of 256, which the simulator has to reach too.
  static Cases cases() {
    Cases cases = vector_cases();
    std::erase_if(cases, [](const Case& each) { return each.scale == Scale::huge; });
    cases.push_back({{300'007}, Scale::small});
    return cases;
  }

  static auto arguments(const Case& test_case, Random& random) {
    const size_t n = test_case[0];
    // No value passes 1 in size. Both passes as one sum of nine terms round 8 times at most, and
    // the reference once.
    const Tolerance tolerance{.absolute = 9 * float_roundoff};
    return std::tuple{input<float>("in", {n}, random.reals(-1, 1)),
                      output<float>("out", {n}).within(tolerance), scalar(n)};
  }

  template <class Signal>
  static double smoothed(const Signal& signal, size_t i, size_t n) {
    return (signal(i > 0 ? i - 1 : i) + 2 * signal(i) + signal(std::min(i + 1, n - 1))) / 4;
  }

  static double smoothed_once(const float* in, size_t i, size_t n) {
    return smoothed([&](size_t j) { return double{in[j]}; }, i, n);
  }

  static void reference(const float* in, float* out, size_t n) {
    const auto halfway = [&](size_t i) { return smoothed_once(in, i, n); };
    in_parallel(n, [&](size_t first, size_t last) {
      for (size_t i = first; i < last; ++i) out[i] = static_cast<float>(smoothed(halfway, i, n));
    });
  }

  static void review(Review& review, const float* in, float* out, size_t n) {
    if (!review.failed()) return;
    for (size_t i = 0; i < n; ++i) {
      if (!Tolerance{.absolute = 1e-6}.admits(out[i], smoothed_once(in, i, n))) return;
    }
    review.advise(
        "That is the signal after one pass. The second has to read what the first wrote.");
  }
};

}  // namespace warpcamp::harness
