#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <span>
#include <string>

#include <warpcamp/lab/problem.hpp>

#include "softmax.hpp"

namespace warpcamp::harness {

struct Softmax {
  using Function = decltype(lab::softmax);
  using Row = std::span<const float>;
  static constexpr const char* size_names[] = {"rows", "cols"};
  static constexpr const char* large_logits = "large logits";
  static constexpr const char* all_negative = "all negative";
  static constexpr const char* far_below_zero = "far below zero";
  static constexpr const char* masked = "masked";
  static constexpr size_t vocabulary = 50'257;

  static Cases cases() {
    Cases cases = {{{1, 1}},
                   {{2, 3}},
                   {{5, 2}},
                   {{3, 31}},
                   {{5, 33}},
                   {{4, 1009}},
                   {.sizes = {8, 4096}, .scale = Scale::small, .counted = true},
                   {{2, vocabulary}, Scale::small, masked},
                   {{37, 52}, Scale::small, masked},
                   {{11, 300}, Scale::small},
                   {{3001, 5}, Scale::medium},
                   {{1, 1'100'003}, Scale::medium, masked},
                   {{1'073'741'823, 2}, Scale::limit},
                   {{1, 2'147'483'647}, Scale::limit},
                   {{70'000, 2}, Scale::large},
                   {{4099, 1021}, Scale::large},
                   {{301, 12'289}, Scale::large, masked},
                   {{67, vocabulary}, Scale::large, large_logits},
                   {{33, 128'256}, Scale::large, masked},
                   {{5, 1'000'003}, Scale::large, masked}};
    for (const char* data : {large_logits, all_negative, masked}) {
      cases.push_back({{2, 3}, Scale::tiny, data});
      cases.push_back({{4, 1009}, Scale::tiny, data});
    }
    cases.push_back({{3, 5}, Scale::tiny, far_below_zero});
    return cases;
  }

  // In a long row, one lost term hides among the roundings of the sum. So a masked row keeps only
  // about 24 terms, and half of its first and last 4, where tiles and vectors end.
  static auto logits(const Case& test_case, Random& random) {
    const size_t cols = test_case[1];
    const double reach = test_case.data == large_logits ? 300 : 4;
    // Times log2(e), a power of two is exact, so code that scales before it subtracts is right too.
    const double centre = test_case.data == far_below_zero ? -0x1p100
                          : test_case.data == all_negative ? -1000
                                                           : 0;
    return [cols, is_masked = test_case.data == masked,
            value = random.reals(centre - reach, centre + reach), chance = random.reals(0, 1),
            surely_kept = random.integers(0, static_cast<int>(cols) - 1)](size_t i) {
      if (!is_masked) return value(i);
      const size_t col = i % cols;
      const double share = col < 4 || col + 4 >= cols ? 0.5 : std::min(0.5, 24.0 / cols);
      const bool kept = chance(i) < share || static_cast<int>(col) == surely_kept(i / cols);
      return kept ? value(i) : -std::numeric_limits<double>::infinity();
    };
  }

  // No term is negative, so all errors are relative. In roundoffs: the sum, in any order, costs one
  // a term. exp(-d) costs 4 + 4d with the fast __expf, above and below the line, and d matters only
  // up to 88, where floats end. A running sum is rescaled when its maximum rises, about ln(cols)
  // times on random data, at 5 each: 64 times are allowed for.
  static Tolerance tolerance(const Case& test_case) {
    const double cols = test_case[1];
    const double terms = test_case.data == masked ? std::min(cols, 128.0) : cols;
    const double distance = test_case.data == large_logits ? 88 : 8;
    const double roundoffs = terms + 2 * (4 + 4 * distance) + 5 * std::min(cols, 64.0) + 8;
    return {.absolute = 2.0 * std::numeric_limits<float>::min(),
            .relative = roundoffs * float_roundoff};
  }

  static auto arguments(const Case& test_case, Random& random) {
    const Shape& shape = test_case.sizes;
    return std::tuple{input<float>("x", shape, logits(test_case, random)),
                      output<float>("y", shape).within(tolerance(test_case)),
                      scalar(static_cast<int>(shape[0])), scalar(static_cast<int>(shape[1]))};
  }

  static void reference_row(const float* x, float* y, int cols) {
    const double maximum = *std::max_element(x, x + cols);
    double sum = 0;
    for (int col = 0; col < cols; ++col) sum += std::exp(x[col] - maximum);
    for (int col = 0; col < cols; ++col)
      y[col] = static_cast<float>(std::exp(x[col] - maximum) / sum);
  }

  static void reference(const float* x, float* y, int rows, int cols) {
    const auto some_rows = [&](size_t first, size_t last) {
      for (size_t row = first; row < last; ++row)
        reference_row(x + row * cols, y + row * cols, cols);
    };
    in_parallel(rows, some_rows, 1 + 65'536 / cols);
  }

  // Many mistakes end in the same NaN, so this only says what is special about the row.
  static std::string describe_wrong_row(Row x, Row y, Row expected, Tolerance allowed) {
    const auto [least, most] = std::ranges::minmax(x);
    const double total = std::reduce(y.begin(), y.end(), 0.0);
    if (!std::isfinite(total)) {
      if (most < -1e9) return "Every logit of that row is below -1e9.";
      if (most < -87)
        return "Every logit of that row is so negative that exp of it underflows to 0.";
      if (most > 80)
        return "That row has logits in the hundreds, and exp overflows a float above 88.7.";
      if (std::isinf(least)) return "That row has masked elements, and -inf - (-inf) is NaN.";
      return x.size() < 32 ? "Nothing in that row can overflow, but it is so short that some lanes "
                             "get no element of it."
                           : "";
    }
    const auto in_proportion = [&](float actual, float wanted) {
      return allowed.admits(actual / total, wanted);
    };
    if (!std::ranges::equal(y, expected, in_proportion)) return {};
    return "That row has the right proportions, but adds up to " + std::to_string(total) +
           ": its divisor is too " + (total < 1 ? "large." : "small.");
  }

  static void review(Review& review, const float* x, float* y, int rows, int cols) {
    if (!review.failed()) return;
    const Tolerance allowed = tolerance(review.test_case());
    for (size_t start = 0; start < size_t{1} * rows * cols; start += cols) {
      const Row actual(y + start, cols);
      const Row expected(review.expected(y) + start, cols);
      if (!compare(actual, expected, allowed))
        return review.observe(describe_wrong_row(Row(x + start, cols), actual, expected, allowed));
    }
  }
};

}  // namespace warpcamp::harness
