#pragma once

#include <warpcamp/lab/problem.hpp>

#include "saxpy.hpp"

namespace warpcamp::harness {

struct Saxpy {
  using Function = decltype(lab::saxpy);
  static constexpr const char* size_names[] = {"n"};

  static Cases cases() { return vector_cases(); }

  static auto arguments(const Case& test_case, Random& random) {
    const size_t n = test_case[0];
    // a * x is from 0.75 to 6, and y at most 1 in size. The product, the sum and the reference's
    // result may each be rounded once.
    const Tolerance tolerance{.absolute = (6 + 7 + 7) * float_roundoff};
    return std::tuple{scalar(static_cast<float>(random.real(1.5, 3))),
                      input<float>("x", {n}, random.reals(0.5, 2)),
                      in_out<float>("y", {n}, random.reals(-1, 1)).within(tolerance), scalar(n)};
  }

  static void reference(float a, const float* x, float* y, size_t n) {
    in_parallel(n, [&](size_t first, size_t last) {
      for (size_t i = first; i < last; ++i) y[i] = static_cast<float>(double{a} * x[i] + y[i]);
    });
  }

  static void review(Review& review, float a, const float* x, float* y, size_t /*n*/) {
    if (!review.failed()) return;
    const double old = review.before(y)[0];
    const auto first_is = [&](double value) {
      return Tolerance{.absolute = 1e-5}.admits(y[0], value);
    };
    if (first_is(a * x[0])) review.advise("That is a * x alone: the old y has to be added to it.");
    if (first_is(a * (x[0] + old))) review.advise("That is a * (x + y); only x is to be scaled.");
  }
};

}  // namespace warpcamp::harness
