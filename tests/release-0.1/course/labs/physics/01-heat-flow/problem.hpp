#pragma once

#include <warpcamp/lab/problem.hpp>

#include "heat-flow.hpp"

namespace warpcamp::harness {

struct Definition {
  using Function = decltype(lab::heat_flow);
  static constexpr const char* size_names[] = {"n"};

  static Cases cases() { return vector_cases(); }

  static auto arguments(const Case& test_case, Random& random) {
    const size_t n = test_case[0];
    // One subtraction, so one rounding.
    const Tolerance tolerance{.relative = float_roundoff};
    return std::tuple{input<float>("in", {n}, random.reals(-1, 1)),
                      output<float>("out", {n}).within(tolerance), scalar(n)};
  }

  static void reference(const float* in, float* out, size_t n) {
    out[0] = in[0];
    for (size_t i = 1; i < n; ++i) out[i] = static_cast<float>(double{in[i]} - in[i - 1]);
  }
};

}  // namespace warpcamp::harness
