#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <complex>
#include <numbers>
#include <string>
#include <vector>

#include <warpcamp/lab/problem.hpp>

#include "fft.hpp"

namespace warpcamp::harness {

struct Fft {
  using Function = decltype(lab::fft);
  using Complex = std::complex<double>;
  static constexpr const char* size_names[] = {"batch", "n"};

  static Cases cases() {
    Cases cases = {{{1, 2}},
                   {{1, 4}},
                   {{1, 8}},
                   {{3, 16}},
                   {{35, 32}},
                   {{5, 64}},
                   {{3, 128}},
                   {{2, 512}},
                   {{131, 2}, Scale::small},
                   {{67, 4}, Scale::small},
                   {{37, 8}, Scale::small},
                   {{5, 256}, Scale::small},
                   {.sizes = {16, 1024}, .scale = Scale::small, .counted = true},
                   {{3, 2048}, Scale::small},
                   {{2, 4096}, Scale::small},
                   {{4099, 64}, Scale::medium},
                   {{1 << 29, 2}, Scale::limit},
                   {{1 << 18, 4096}, Scale::limit}};
    // Code is often compiled for each length, so each gets several waves of blocks.
    for (size_t n = 2; n <= lab::max_length; n *= 2)
      cases.push_back({{(size_t{1} << 22) / n + 3, n}, Scale::large});
    return cases;
  }

  // Each of the log2(n) levels adds at most e + 4 sqrt(2) roundoffs to a row's relative error,
  // where e is that of a twiddle (Higham, Accuracy and Stability of Numerical Algorithms,
  // theorem 24.2). The fast __sincosf has an e of 10, so that is 16 roundoffs, which is just under
  // 1e-6.
  static double allowed_error(size_t n) { return 1e-6 * std::countr_zero(n); }

  // One element may have all of its row's error. By Parseval, a row of y is sqrt(n) times the size
  // of a row of x, which is at most sqrt(2n).
  static Tolerance tolerance(size_t n) {
    return {.absolute = allowed_error(n) * std::numbers::sqrt2 * static_cast<double>(n)};
  }

  static auto arguments(const Case& test_case, Random& random) {
    const Shape shape = {test_case[0], 2 * test_case[1]};
    return std::tuple{input<float>("x", shape, random.reals(-1, 1)),
                      output<float>("y", shape).within(tolerance(test_case[1])),
                      scalar(static_cast<int>(test_case[0])),
                      scalar(static_cast<int>(test_case[1]))};
  }

  static Complex at(const float* numbers, size_t index) {
    return {numbers[2 * index], numbers[2 * index + 1]};
  }

  static size_t reversed(size_t index, size_t n) {
    size_t result = 0;
    for (; n > 1; n /= 2, index /= 2) result = 2 * result + index % 2;
    return result;
  }

  // Cooley and Tukey's form, in place and in double: not the lab's, so that they share no mistake.
  static void reference(const float* x, float* y, int batch, int length) {
    const size_t n = length;
    std::vector<Complex> twiddles(n);
    std::vector<size_t> order(n);
    for (size_t k = 0; k < n; ++k) {
      twiddles[k] = std::polar(1.0, -2 * std::numbers::pi * static_cast<double>(k) / length);
      order[k] = reversed(k, n);
    }
    const auto some_rows = [&](size_t first, size_t last) {
      std::vector<Complex> row(n);
      for (size_t start = first * n; start < last * n; start += n) {
        for (size_t k = 0; k < n; ++k) row[k] = at(x, start + order[k]);
        for (size_t half = 1, step = n / 2; half < n; half *= 2, step /= 2) {
          for (size_t part = 0; part < n; part += 2 * half) {
            for (size_t k = 0; k < half; ++k) {
              const Complex odd = row[part + half + k] * twiddles[k * step];
              row[part + half + k] = row[part + k] - odd;
              row[part + k] += odd;
            }
          }
        }
        for (size_t k = 0; k < n; ++k) {
          y[2 * (start + k)] = static_cast<float>(row[k].real());
          y[2 * (start + k) + 1] = static_cast<float>(row[k].imag());
        }
      }
    };
    in_parallel(batch, some_rows, 65'536 / n);
  }

  /// How far a row is from the numbers that `wanted(k)` gives, over the size of those.
  static double distance(const float* row, size_t n, const auto& wanted) {
    double error = 0;
    double size = 0;
    for (size_t k = 0; k < n; ++k) {
      error += std::norm(at(row, k) - wanted(k));
      size += std::norm(wanted(k));
    }
    return std::sqrt(error / size);
  }

  static void explain(Review& review, const float* x, const float* y, const float* right,
                      size_t n) {
    const auto is = [&](const auto& mistaken) {
      return distance(y, n, mistaken) <= allowed_error(n);
    };
    const auto length = static_cast<double>(n);
    if (is([&](size_t k) { return at(x, k); })) {
      review.advise("That row of y is a copy of x: no pass has changed it.");
    } else if (is([&](size_t k) { return at(right, (n - k) % n); })) {
      review.advise(
          "That row has frequency n - k in place of k, which is the inverse transform. The "
          "twiddles' angles are negative: -2 pi k / length.");
    } else if (is([&](size_t k) { return at(right, reversed(k, n)); })) {
      review.advise(
          "That row has the right numbers, with the bits of their indices reversed. A Stockham "
          "pass stores its results in other places than it loaded from.");
    } else if (is([&](size_t k) { return at(right, k) / length; }) ||
               is([&](size_t k) { return at(right, k) / std::sqrt(length); })) {
      review.advise("That row is divided by n or by its root. This transform has no scaling.");
    } else if (distance(y, n, [&](size_t k) { return at(right, k); }) < 1e-2) {
      review.observe("That row is within 1% of the answer, but further than rounding explains.");
    }
  }

  static void review(Review& review, const float* x, float* y, int batch, int length) {
    const size_t n = length;
    for (size_t row = 0; row < static_cast<size_t>(batch); ++row) {
      const size_t start = 2 * n * row;
      const float* right = review.expected(y) + start;
      const double error = distance(y + start, n, [&](size_t k) { return at(right, k); });
      if (error <= allowed_error(n)) continue;
      review.require(review.failed(), "Row " + std::to_string(row) + " of y has an error " +
                                          std::to_string(error / allowed_error(n)) +
                                          " times as large as rounding allows.");
      return explain(review, x + start, y + start, right, n);
    }
  }
};

}  // namespace warpcamp::harness
