#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <string>
#include <vector>

#include <warpcamp/lab/problem.hpp>

#include "tensor-cores.hpp"

namespace warpcamp::harness {

// Most cases hold small integers. Their sums are exact in float in any order, so the one rounding
// to half must match the reference's, and a single lost product shows.
struct TensorCores {
  using Function = decltype(lab::tensor_cores);
  static constexpr const char* size_names[] = {"m", "n", "k"};

  // These sums climb far past 2,048, where half starts to skip integers, and then come back.
  static constexpr const char* large_sums = "large sums";
  static constexpr int least_large = 9;
  static constexpr const char* reals = "real numbers";

  static Cases cases() {
    return {{{1, 1, 1}},
            {{3, 5, 7}},
            {{16, 32, 16}},
            {{9, 8, 41}},
            {{65, 3, 24}},
            {{2, 67, 3}},
            {{3, 5, 96}, Scale::tiny, large_sums},
            {{6, 5, 67}, Scale::tiny, reals},
            {.sizes = {130, 136, 80}, .scale = Scale::small, .counted = true},
            {{17, 20, 331}, Scale::small},
            {{1100, 24, 9}, Scale::medium},
            {{1 << 20, 2040, 2040}, Scale::limit},
            {{2040, 1 << 20, 2040}, Scale::limit},
            {{2040, 2040, 1 << 20}, Scale::limit},
            {{70'001, 3, 5}, Scale::large},
            {{3, 70'001, 8}, Scale::large},
            {{40, 24, 20'011}, Scale::large},
            {{520, 777, 333}, Scale::large},
            // Each of these suits another size of tile.
            {{3000, 1000, 200}, Scale::large},
            {{1530, 1536, 136}, Scale::large},
            {{2040, 1024, 72}, Scale::large},
            {{256, 250, 4000}, Scale::large},
            {{384, 512, 1024}, Scale::large, large_sums},
            {{300, 264, 200}, Scale::large, reals},
            {.sizes = {4200, 3080, 456}, .scale = Scale::large, .sampled = true}};
  }

  static auto arguments(const Case& test_case, Random& random) {
    const size_t m = test_case[0];
    const size_t n = test_case[1];
    const size_t k = test_case[2];
    const auto values = [&](bool turns_negative) -> std::function<double(size_t)> {
      if (test_case.data == reals) return random.reals(-1, 1);
      if (test_case.data != large_sums) return random.nonzero_integers(4);
      return [=, size = random.integers(least_large, 15)](size_t i) {
        return turns_negative && i % k >= k / 2 ? -size(i) : size(i);
      };
    };
    const Tolerance tolerance = test_case.data == reals ? tolerance_for_reals(k) : Tolerance{};
    return std::tuple{input<__half>("a", {m, k}, values(false)),
                      input<__half>("b", {n, k}, values(true)),
                      output<__half>("c", {m, n}).within(tolerance),
                      scalar(static_cast<int>(m)),
                      scalar(static_cast<int>(n)),
                      scalar(static_cast<int>(k))};
  }

  // The product of two halves is exact in float. Tensor cores truncate as they add, so each of the
  // k additions errs by up to two roundoffs of the sum so far. That stays within 4 sqrt(k), which
  // is 12 deviations. The result and the reference are then each rounded to half, whose spacing is
  // never under 2^-24.
  static Tolerance tolerance_for_reals(size_t k) {
    const double largest_sum = std::min<double>(k, 4 * std::sqrt(k));
    return {.absolute = 2 * float_roundoff * k * largest_sum + 0x1p-24,
            .relative = 2 * half_roundoff};
  }

  static void reference(const __half* a, const __half* b, __half* c, int m, int n, int k,
                        const Sample& sample) {
    const std::vector<double> left = widened(a, size_t{1} * m * k);
    const std::vector<double> right = widened(b, size_t{1} * n * k);
    const auto multiply = [&](size_t first, size_t last) {
      for (size_t i = first; i < last; ++i) {
        if (!sample.includes(i)) continue;
        const double* row = &left[i / n * k];
        c[i] = std::transform_reduce(row, row + k, &right[i % n * k], 0.0);
      }
    };
    in_parallel(size_t{1} * m * n, multiply, 4096);
  }

  static void review(Review& review, const __half* a, const __half* b, __half* c, int m, int n,
                     int k) {
    // A few sums could match one of the explanations by chance.
    if (!review.failed() || review.test_case().scale != Scale::tiny || m * n < 12) return;
    const __half* expected = review.expected(c);
    const auto is_slight = [](float actual, float wanted) {
      return std::abs(actual - wanted) < least_large * least_large;
    };
    if (review.test_case().data == large_sums && std::equal(c, c + m * n, expected, is_slight)) {
      review.advise(
          "The errors are smaller than any one product, so they come from rounding. Half has no "
          "odd numbers past 2,048: keep the sums in float until the end.");
    }
    if (!review.test_case().data.empty()) return;

    const auto at = [k](const __half* matrix, int rows, int row, int col) {
      return row < rows && col < k ? __half2float(matrix[row * k + col]) : 0;
    };
    // Whether c is what the terms from `first` to `last` give, with b read as `b_at` reads it.
    const auto is_product = [&](int first, int last, const auto& b_at) {
      for (int i = 0; i < m * n; ++i) {
        float sum = 0;
        for (int d = first; d < last; ++d) sum += at(a, m, i / n, d) * b_at(i % n, d);
        if (__half2float(c[i]) != sum) return false;
      }
      return true;
    };
    const auto plain = [&](int row, int col) { return at(b, n, row, col); };
    const auto flipped = [&](int row, int col) {
      return at(b, n, row / 16 * 16 + col % 16, col / 16 * 16 + row % 16);
    };
    if (is_product(0, k, flipped)) {
      review.advise(
          "That is the product with each 16 x 16 piece of b transposed. A row of b is a column of "
          "the right-hand factor, so its fragment is col_major.");
    }
    for (const int step : {16, 32}) {
      const int whole = k / step * step;
      if (whole == 0 || whole == k) continue;
      if (is_product(0, whole, plain)) {
        review.advise("That is the sum of the first " + std::to_string(whole) +
                      " products alone. The last step along k is partial: fill its tiles up with "
                      "zeros, and do not skip it.");
      } else if (is_product(whole, k, plain)) {
        review.advise(
            "That is the sum of the last step's products alone. Clear the sums once, before the "
            "loop along k.");
      }
    }
  }

 private:
  // A CPU converts halves slowly, so each is converted once.
  static std::vector<double> widened(const __half* values, size_t count) {
    std::vector<double> wide(count);
    in_parallel(count, [&](size_t first, size_t last) {
      std::transform(values + first, values + last, &wide[first], __half2float);
    });
    return wide;
  }
};

}  // namespace warpcamp::harness
