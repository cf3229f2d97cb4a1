#pragma once

#include <cmath>
#include <numeric>

#include <warpcamp/lab/problem.hpp>

#include "cooperative-groups.hpp"

namespace warpcamp::harness {

struct CooperativeGroups {
  using Function = decltype(lab::cooperative_groups);
  static constexpr const char* size_names[] = {"n"};
  // The other cases hold 1 and 2 with either sign, whose squares add exactly in any order.
  static constexpr const char* reals = "real numbers";
  // Past 2^22 elements that holds only if most are 0.
  static constexpr const char* sparse = "mostly zeros";

  static Cases cases() {
    return {{{4}},
            {{132}},
            {{2052}},
            {{4100}},
            {{12}, Scale::tiny, reals},
            {{2060}, Scale::tiny, reals},
            {{16'388}, Scale::small},
            {.sizes = {100'004}, .scale = Scale::small, .counted = true},
            {{600'012}, Scale::medium},
            {{4'000'036}, Scale::large},
            {{(size_t{1} << 24) + 1028}, Scale::large, reals},
            {{(size_t{1} << 25) + 1028}, Scale::large, sparse},
            {{(size_t{1} << 31) + 1028}, Scale::huge, sparse}};
  }

  // No square is negative, so the sum's error is relative: a rounding for each term, halved by the
  // root. A fast root, a reciprocal and a product add at most 8.
  static Tolerance tolerance(const Case& test_case) {
    const double of_sum = test_case.data == reals ? random_walk(test_case[0]) : 0;
    return {.relative = (of_sum / 2 + 8) * float_roundoff};
  }

  static auto arguments(const Case& test_case, Random& random) {
    const size_t n = test_case[0];
    // It is odd, so that every place in a vector, a warp and a block gets its turn.
    const size_t gap = test_case.data == sparse ? (n >> 17) | 1 : 1;
    const auto value = [gap, is_real = test_case.data == reals, real = random.reals(-1, 1),
                        integer = random.nonzero_integers(2), n](size_t i) {
      if (is_real) return real(i);
      return (n - 1 - i) % gap == 0 ? integer(i) : 0.0;
    };
    return std::tuple{input<float>("x", {n}, value),
                      output<float>("y", {n}).within(tolerance(test_case)),
                      output<float>("length", {}).within(tolerance(test_case)), scalar(n)};
  }

  static double sum_of_squares(const float* x, size_t n) {
    return std::transform_reduce(x, x + n, 0.0, std::plus{}, [](double v) { return v * v; });
  }

  static void reference(const float* x, float* y, float* length, size_t n) {
    const double root = std::sqrt(sum_of_squares(x, n));
    *length = static_cast<float>(root);
    in_parallel(n, [&](size_t first, size_t last) {
      for (size_t i = first; i < last; ++i) y[i] = static_cast<float>(x[i] / root);
    });
  }

  static void review(Review& review, const float* x, float* /*y*/, float* length, size_t n) {
    if (!review.failed()) return;
    const Tolerance allowed = tolerance(review.test_case());
    if (!allowed.admits(*length, *review.expected(length)) &&
        allowed.admits(*length, sum_of_squares(x, n)))
      review.advise("*length is the sum of the squares. Take its root.");
  }
};

}  // namespace warpcamp::harness
