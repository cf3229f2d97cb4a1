#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <vector>

#include <warpcamp/lab/problem.hpp>

#include "quantized-gemv.hpp"

namespace warpcamp::harness {

// A bound on the rounding of a long dot product is as large as the product itself. So most cases
// are exact: a scale is 1 to 7 sixty-fourths and x is 1 to 4 quarters of either sign. A product is
// then at most 224 units, which a half holds, and 74,000 of them add up in a float in any order.
struct QuantizedGemv {
  using Function = decltype(lab::quantized_gemv);
  static constexpr const char* size_names[] = {"rows", "cols"};
  static constexpr const char* real_numbers = "real numbers";
  static constexpr double most_scale = 7.0 / 64;

  static Cases cases() {
    return {{{3, 128}},
            {{3, 256}},
            {{1, 1024}},
            {{17, 384}},
            {{33, 1152}},
            {{19, 128}, Scale::tiny, real_numbers},
            {{5, 384}, Scale::tiny, real_numbers},
            {.sizes = {64, 4096}, .scale = Scale::small, .counted = true},
            {{18, 11'008}, Scale::small},
            {{70'001, 128}, Scale::medium},
            {{16'777'215, 1024}, Scale::limit},
            {{4099, 14'336}, Scale::large},
            {{301, 53'376}, Scale::large}};
  }

  static auto arguments(const Case& test_case, Random& random) {
    const size_t rows = test_case[0];
    const size_t cols = test_case[1];
    const bool exact = test_case.data.empty();
    const auto scale = [exact, whole = random.integers(1, 7),
                        real = random.reals(most_scale / 2, most_scale)](size_t i) {
      return exact ? whole(i) / 64.0 : real(i);
    };
    const auto activation = [exact, whole = random.nonzero_integers(4), real = random.reals(-1, 1)](
                                size_t i) { return exact ? whole(i) / 4.0 : real(i); };
    // Each term may be rounded to half twice. Tensor cores cut a sum's digits off, so an addition
    // costs up to two roundoffs. The terms' sizes add up to at most:
    const double sizes = cols * lab::zero_point * most_scale;
    const double error = (2 * half_roundoff + 2 * float_roundoff * cols) * sizes;
    return std::tuple{
        input<uint32_t>("packed", {rows, cols / lab::weights_per_word}, random.bits()),
        input<__half>("scales", {rows, cols / lab::group_size}, scale),
        input<__half>("x", {cols}, activation),
        output<float>("y", {rows}).within({.absolute = exact ? 0 : error}),
        scalar(static_cast<int>(rows)),
        scalar(static_cast<int>(cols)),
        scalar(random.bits()(0))};
  }

  static int nibble(uint32_t word, int place) { return static_cast<int>(word >> 4 * place & 15); }
  static int level(uint32_t word, int place) { return nibble(word, place) - lab::zero_point; }

  // `decode` gives the whole number that a place in a word stands for.
  template <class Decode>
  static void multiply(const uint32_t* packed, const __half* scales, const __half* x, float* y,
                       size_t rows, size_t cols, const Decode& decode) {
    const std::vector<float> activations(x, x + cols);
    const auto some_rows = [&](size_t first, size_t last) {
      for (size_t row = first; row < last; ++row) {
        double sum = 0;
        for (size_t col = 0; col < cols; col += lab::weights_per_word) {
          const uint32_t word = packed[(row * cols + col) / lab::weights_per_word];
          double part = 0;
          for (int place = 0; place < lab::weights_per_word; ++place)
            part += decode(word, place) * double{activations[col + place]};
          sum += part * __half2float(scales[(row * cols + col) / lab::group_size]);
        }
        y[row] = static_cast<float>(sum);
      }
    };
    in_parallel(rows, some_rows, 64);
  }

  static void reference(const uint32_t* packed, const __half* scales, const __half* x, float* y,
                        int rows, int cols, uint64_t /*matrix_id*/) {
    multiply(packed, scales, x, y, rows, cols,
             [](uint32_t word, int place) { return level(word, place); });
  }

  static void review(Review& review, const uint32_t* packed, const __half* scales, const __half* x,
                     float* y, int rows, int cols, uint64_t /*matrix_id*/) {
    const Case& test_case = review.test_case();
    if (!review.failed() || test_case.scale > Scale::small || !test_case.data.empty()) return;

    const auto is_product_with = [&](const __half* some_scales, int (*decode)(uint32_t, int)) {
      std::vector<float> other(rows);
      multiply(packed, some_scales, x, other.data(), rows, cols, decode);
      return std::equal(other.begin(), other.end(), y);
    };
    const int groups = cols / lab::group_size;
    std::vector<__half> first_scales(rows * groups);
    for (int i = 0; i < rows * groups; ++i) first_scales[i] = scales[i - i % groups];
    const auto is_close = [](float actual, float expected) {
      return Tolerance{.absolute = 0.5}.admits(actual, expected);
    };

    const auto has_wrapped = [&] {
      std::vector<float> other(rows);
      multiply(packed, scales, x, other.data(), rows, cols,
               [](uint32_t word, int place) { return static_cast<unsigned>(level(word, place)); });
      return static_cast<bool>(compare(std::span(y, rows), other, {.absolute = 1e6}));
    };

    if (is_product_with(scales, nibble)) {
      review.advise("The zero point was not subtracted: q stands for q - 8.");
    } else if (is_product_with(scales,
                               [](uint32_t word, int place) { return level(word, 7 - place); })) {
      review.advise("A word's weights are in the reverse order. The first is in its lowest bits.");
    } else if (is_product_with(scales, [](uint32_t word, int place) {
                 return level(word ^ 0x88888888, place);
               })) {
      review.advise("q was read as a signed number. It runs from 0 to 15, and stands for q - 8.");
    } else if (is_product_with(first_scales.data(), level)) {
      review.advise(
          "A row's first scale was used for all of it. Every 128 weights have their own.");
    } else if (has_wrapped()) {
      review.advise(
          "The zero point is subtracted from an unsigned q, so -1 wraps round to 4 billion. "
          "Convert q to int first.");
    } else if (std::equal(y, y + rows, review.expected(y), is_close)) {
      review.observe(
          "This is close, but these inputs make every product and every sum in float exact.");
    }
  }
};

}  // namespace warpcamp::harness
