#pragma once

#include <algorithm>
#include <cmath>
#include <string>

#include <warpcamp/lab/problem.hpp>

#include "sgemm.hpp"

namespace warpcamp::harness {

// Most cases hold small integers. Their sums stay under 2^24 and are exact in any order, so one
// lost term shows however long k is. Short sums of real numbers show a lower precision.
struct Sgemm {
  using Function = decltype(lab::sgemm);
  static constexpr const char* size_names[] = {"m", "n", "k"};
  static constexpr const char* real_numbers = "real numbers";

  static Cases cases() {
    return {{{1, 1, 1}},
            {{2, 3, 5}},
            {{32, 32, 32}},
            {{33, 31, 19}},
            {{67, 66, 2}},
            {{7, 12, 35}, Scale::tiny, real_numbers},
            {.sizes = {256, 128, 128}, .scale = Scale::small, .counted = true},
            {{131, 261, 17}, Scale::small},
            {{1100, 530, 3}, Scale::medium},
            {{32'768, 32'768, 32'768}, Scale::limit},
            {{1031, 1157, 263}, Scale::large},
            {{515, 1028, 512}, Scale::large},
            {{3000, 30, 500}, Scale::large},
            {.sizes = {2300, 2044, 1000}, .scale = Scale::large, .sampled = true},
            {{1536, 1280, 16}, Scale::large, real_numbers},  // TF32 is exact for small integers
            {{3, 5, 100'003}, Scale::large},
            {{8'400'001, 2, 1}, Scale::large},  // too many tiles for a grid's y dimension
            {{2, 8'400'001, 1}, Scale::large}};
  }

  static auto arguments(const Case& test_case, Random& random) {
    const size_t m = test_case[0];
    const size_t n = test_case[1];
    const size_t k = test_case[2];
    const bool exact = test_case.data.empty();
    const auto numbers = [&] {
      return [exact, integer = random.nonzero_integers(4), real = random.reals(-1, 1)](size_t i) {
        return exact ? integer(i) : real(i);
      };
    };
    // A sum is rounded k times and the reference once. Its terms, and those roundings, have any
    // sign.
    const Tolerance tolerance{
        .absolute = exact ? 0 : (random_walk(k) + 1) * float_roundoff * random_walk(k)};
    return std::tuple{input<float>("a", {m, k}, numbers()),
                      input<float>("b", {k, n}, numbers()),
                      output<float>("c", {m, n}).within(tolerance),
                      scalar(static_cast<int>(m)),
                      scalar(static_cast<int>(n)),
                      scalar(static_cast<int>(k))};
  }

  /// Terms `first` up to `last` of the sum for c[index].
  static double partial_sum(const float* a, const float* b, size_t n, size_t k, size_t index,
                            size_t first, size_t last) {
    const float* row = a + index / n * k;
    const float* column = b + index % n;
    double sum = 0;
    for (size_t p = first; p < last; ++p) sum += double{row[p]} * column[p * n];
    return sum;
  }

  static void reference(const float* a, const float* b, float* c, int m, int n, int k,
                        const Sample& sample) {
    const auto compute = [&](size_t first, size_t last) {
      for (size_t i = first; i < last; ++i) {
        if (sample.includes(i)) c[i] = static_cast<float>(partial_sum(a, b, n, k, i, 0, k));
      }
    };
    in_parallel(size_t{1} * m * n, compute, 1 << 14);
  }

  static void review(Review& review, const float* a, const float* b, float* c, int m, int n,
                     int k) {
    if (!review.failed() || review.test_case().scale > Scale::small) return;
    const auto holds_terms = [&](int first, int last, double error = 1e-4) {
      for (int i = 0; i < m * n; ++i) {
        if (!(std::abs(c[i] - partial_sum(a, b, n, k, i, first, last)) <= error)) return false;
      }
      return true;
    };
    if (holds_terms(0, k, 0.1)) {
      review.advise(
          "Every element is close, but none may be this far off in fp32. Are the inputs or the "
          "sums rounded to half precision or TF32?");
      return;
    }
    for (const int depth : {4, 8, 16, 32, 64}) {
      if (k > depth && k % depth != 0 && holds_terms(0, k / depth * depth)) {
        review.advise(
            "Every sum lacks its last terms. Does the loop over k also take the last "
            "step, when less than a whole tile is left?");
      } else if (k > depth && holds_terms((k - 1) / depth * depth, k)) {
        review.advise("Every sum holds only its last step of " + std::to_string(depth) +
                      " along k. Are the sums cleared inside the loop over k?");
      }
    }
  }
};

}  // namespace warpcamp::harness
