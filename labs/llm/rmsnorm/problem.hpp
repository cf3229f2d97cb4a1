#pragma once

#include <algorithm>
#include <cmath>
#include <utility>

#include <warpcamp/lab/problem.hpp>

#include "rmsnorm.hpp"

namespace warpcamp::harness {

struct Rmsnorm {
  using Function = decltype(lab::rmsnorm);
  static constexpr const char* size_names[] = {"rows", "cols"};
  // The mean square is near epsilon, which then matters.
  static constexpr const char* faint = "faint";
  // A few columns are hundreds of times the rest, as in trained models. They lie at a row's ends,
  // where a lost term would otherwise hide among the roundings.
  static constexpr const char* outliers = "outliers";

  static Cases cases() {
    return {{{1, 4}},
            {{3, 36}},
            {{2, 576}},
            {{3, 36}, Scale::tiny, faint},
            {{2, 1028}, Scale::tiny, outliers},
            {.sizes = {8, 4096}, .scale = Scale::small, .counted = true},
            {{3, 2052}, Scale::small, outliers},
            {{2, 8196}, Scale::small, outliers},
            {{2, 16'384}, Scale::small},
            {{3001, 64}, Scale::medium},
            {{536'870'911, 4}, Scale::limit},
            {{131'071, 16'384}, Scale::limit},
            {{70'000, 8}, Scale::large},
            {{4099, 2880}, Scale::large, faint},
            {{301, 12'292}, Scale::large, outliers}};
  }

  // The new residual is one addition, and so exact. No square is negative, so their sum's error is
  // relative: a rounding for each term, halved by the root. rsqrtf and the rest add at most 10.
  static Tolerance tolerance(const Case& test_case) {
    return {.relative = (random_walk(test_case[1]) / 2 + 10) * float_roundoff};
  }

  static auto activations(const Case& test_case, Random& random) {
    const size_t cols = test_case[1];
    const double usual = test_case.data == faint ? 0.004 : 1;
    const double at_ends = test_case.data == outliers ? 300 : usual;
    return [=, real = random.reals(-1, 1), of_row = random.reals(0.5, 2)](size_t i) {
      const bool is_at_end = i % cols == 0 || i % cols == cols - 1;
      return real(i) * of_row(i / cols) * (is_at_end ? at_ends : usual);
    };
  }

  static auto arguments(const Case& test_case, Random& random) {
    const Shape& shape = test_case.sizes;
    return std::tuple{input<float>("x", shape, activations(test_case, random)),
                      in_out<float>("residual", shape, activations(test_case, random)),
                      input<__nv_bfloat16>("weight", {shape[1]}, random.reals(-2, 2)),
                      output<float>("out", shape).within(tolerance(test_case)),
                      scalar(static_cast<int>(shape[0])),
                      scalar(static_cast<int>(shape[1])),
                      scalar(static_cast<float>(random.real(1e-6, 1e-5)))};
  }

  static double mean_square(const float* row, int cols) {
    double squares = 0;
    for (int col = 0; col < cols; ++col) squares += double{row[col]} * row[col];
    return squares / cols;
  }

  static void reference(const float* x, float* residual, const __nv_bfloat16* weight, float* out,
                        int rows, int cols, float epsilon) {
    const auto some_rows = [&](size_t first, size_t last) {
      for (size_t start = first * cols; start < last * cols; start += cols) {
        float* row = residual + start;
        for (int col = 0; col < cols; ++col) row[col] += x[start + col];
        const double root = std::sqrt(mean_square(row, cols) + epsilon);
        for (int col = 0; col < cols; ++col)
          out[start + col] = static_cast<float>(row[col] / root * __bfloat162float(weight[col]));
      }
    };
    in_parallel(rows, some_rows, 1 + 65'536 / cols);
  }

  // Looks for the divisor that gives the first row.
  static void review(Review& review, const float* x, float* residual, const __nv_bfloat16* weight,
                     float* out, int /*rows*/, int cols, float epsilon) {
    if (!review.failed()) return;
    const float* sums = review.expected(residual);
    const Tolerance allowed = tolerance(review.test_case());
    const auto is_divided_by = [&](double divisor) {
      for (int col = 0; col < cols; ++col) {
        if (!allowed.admits(out[col], sums[col] / divisor * __bfloat162float(weight[col])))
          return false;
      }
      return true;
    };
    const double mean = mean_square(sums, cols);
    if (is_divided_by(std::sqrt(mean + epsilon))) {
      if (std::equal(residual, residual + cols, review.before(residual)))
        review.advise("out is right, but the sum must also be stored in residual.");
      return;
    }
    const std::pair<double, const char*> mistakes[] = {
        {1, "The row has not been divided by anything."},
        {std::sqrt(mean * cols + epsilon), "That is the sum of the squares. Take their mean."},
        {std::sqrt(mean_square(x, cols) + epsilon), "The squares are x's. Square the sum."},
        {std::sqrt(mean_square(review.before(residual), cols) + epsilon),
         "The squares are the old residual's. Add x first."},
        {std::sqrt(mean) + epsilon, "epsilon belongs under the root."},
        {std::sqrt(mean), "epsilon belongs under the root."}};
    for (const auto& [divisor, advice] : mistakes) {
      if (is_divided_by(divisor)) return review.advise(advice);
    }
  }
};

}  // namespace warpcamp::harness
