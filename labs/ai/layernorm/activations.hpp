// The lab's inputs, and the errors that honest float arithmetic can make on them.
#pragma once

#include <cmath>
#include <string>

#include <warpcamp/lab/problem.hpp>

#include "layernorm.hpp"

namespace warpcamp::harness::layer_norm {

/// An element is its row's scale * (its row's offset + a deviation of 0.5 to 1 either way).
/// Neighbouring deviations have opposite signs, so no row of two or more is nearly constant.
/// The case's name can ask for a large offset, a small scale, or an outlier in the last column:
/// that one holds half the variance, so its loss shows in a row of any length.
class Activations {
 public:
  static constexpr double most_weight = 1.5;
  static constexpr double most_bias = 1;

  explicit Activations(const Case& test_case)
      : rows_(test_case[0]),
        cols_(test_case[1]),
        most_offset_(mentions(test_case, "large mean") ? 4096 : 1),
        least_scale_(mentions(test_case, "small variance") ? 1e-3 : 1),
        outlier_(mentions(test_case, "outlier") ? std::sqrt(cols_) : 1) {}

  auto x(Random& random) const {
    return [*this, deviation = random.reals(0.5, 1), sign = random.nonzero_integers(1),
            offset = random.reals(most_offset_ / 2, most_offset_),
            scale = random.reals(least_scale_, 2 * least_scale_)](size_t i) {
      const size_t row = i / cols_;
      const size_t col = i % cols_;
      const double signed_deviation = deviation(i) * (col % 2 == 0 ? sign(i) : -sign(i - 1));
      const double boost = col + 1 == cols_ ? outlier_ : 1;
      return static_cast<float>(scale(row) * (offset(row) + signed_deviation * boost));
    };
  }

  /// Quarters up to 1, so that dbias is exact in any order. Three in four have the sign of `side`,
  /// so that sums of dy * xhat grow with their length, and stand clear of their tolerance.
  template <class Side>
  static auto dy(const Side& side, Random& random) {
    return [side, quarters = random.integers(1, 4), chance = random.reals(0, 1)](size_t i) {
      return std::copysign(quarters(i) / 4.0, chance(i) < 0.75 ? side(i) : -side(i));
    };
  }

  // A sum of n terms, in any order, errs by random_walk(n) roundoffs of the sum of their sizes. The
  // constants added to n stand for the few operations before and after.
  Tolerance mean_tolerance() const { return {.absolute = 2 * least_scale_ * mean_error()}; }
  Tolerance rstd_tolerance() const { return {.relative = xhat_error()}; }
  Tolerance y_tolerance() const {
    return {.absolute = (most_weight + most_bias) * xhat_error(), .relative = xhat_error()};
  }
  Tolerance dx_tolerance() const {
    const double most_rstd = 1 / (cols_ == 1 ? std::sqrt(lab::epsilon) : least_deviation);
    return {.absolute = roundoffs(cols_ + 32) * most_rstd * most_weight * (1 + most_xhat())};
  }
  Tolerance dweight_tolerance() const {
    return {.absolute = roundoffs(rows_ + 32) * rows_ * most_xhat()};
  }

 private:
  static constexpr double least_deviation = 0.45;  // standard: that of 0.5, -0.5, 0.5 is 0.47

  static bool mentions(const Case& test_case, const char* words) {
    return test_case.data.find(words) != std::string::npos;
  }
  static double roundoffs(size_t count) { return random_walk(count) * float_roundoff; }

  // In units of the row's scale.
  double mean_error() const { return roundoffs(cols_ + 8) * (most_offset_ + 2); }
  // The mean's error shifts xhat by this much, and bounds the relative error of rstd as well.
  double xhat_error() const { return mean_error() / least_deviation; }
  double most_xhat() const { return std::max(3.0, outlier_); }

  size_t rows_;
  size_t cols_;
  double most_offset_;
  double least_scale_;
  double outlier_;
};

}  // namespace warpcamp::harness::layer_norm
