#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <vector>

#include <warpcamp/lab/problem.hpp>

#include "fp8-gemm.hpp"

namespace warpcamp::harness {

// Most cases hold small integers, with powers of two for scales. A group's sum then stays under
// 2^14 and the total fits a float, so both are exact in any order, and the one rounding to bf16
// must match the reference's.
struct Fp8Gemm {
  using Function = decltype(lab::fp8_gemm);
  using Fp8 = __nv_fp8_e4m3;
  static constexpr const char* size_names[] = {"m", "n", "k"};
  static constexpr int group = lab::group_span;

  // These totals climb past 2^14, where a tensor core starts to skip integers, and then come back.
  static constexpr const char* large_sums = "large sums";
  static constexpr const char* reals = "real numbers";

  static Cases cases() {
    return {{{4, 128, 128}},
            {{12, 256, 384}},
            {{4, 128, 256}, Scale::tiny, reals},
            {{4, 128, 1280}, Scale::small, large_sums},
            {.sizes = {132, 384, 256}, .scale = Scale::small, .counted = true},
            {{1 << 20, 1920, 1920}, Scale::limit},
            {{2040, 1 << 20, 1920}, Scale::limit},
            {{2040, 1920, 1 << 20}, Scale::limit},
            {{70'004, 128, 128}, Scale::large},
            {{4, 70'016, 256}, Scale::large},
            {{40, 128, 20'096}, Scale::large},
            // Each of these suits another size of tile.
            {{28, 2176, 896}, Scale::large},
            {{100, 7808, 640}, Scale::large},
            {{500, 3968, 384}, Scale::large},
            {{2044, 1920, 640}, Scale::large},
            {{384, 512, 4096}, Scale::large, large_sums},
            {{300, 384, 1152}, Scale::large, reals},
            {.sizes = {4196, 3200, 896}, .scale = Scale::large, .sampled = true}};
  }

  static auto arguments(const Case& test_case, Random& random) {
    const size_t m = test_case[0];
    const size_t n = test_case[1];
    const size_t k = test_case[2];
    const bool is_real = test_case.data == reals;
    const auto factors = [&](bool turns_negative) -> std::function<Fp8(size_t)> {
      if (is_real) return drawn_from(bell(random), random);
      if (test_case.data != large_sums) return drawn_from(random.nonzero_integers(4), random);
      return [=, size = random.integers(5, 8)](size_t i) {
        return Fp8(turns_negative && i % k >= k / 2 ? -size(i) : size(i));
      };
    };
    const auto scales = [&]() -> std::function<double(size_t)> {
      if (is_real) return random.reals(largest_scale / 4, largest_scale);
      if (test_case.data == large_sums) return [](size_t) { return 1.0; };
      return [power = random.integers(-2, 1)](size_t i) { return std::ldexp(1.0, power(i)); };
    };
    const Tolerance tolerance = is_real ? tolerance_for_reals(k) : Tolerance{};
    return std::tuple{input<Fp8>("a", {m, k}, factors(false)),
                      input<float>("a_scales", {k / group, m}, scales()),
                      input<Fp8>("b", {n, k}, factors(true)),
                      input<float>("b_scales", {n / group, k / group}, scales()),
                      output<__nv_bfloat16>("c", {m, n}).within(tolerance),
                      scalar(static_cast<int>(m)),
                      scalar(static_cast<int>(n)),
                      scalar(static_cast<int>(k))};
  }

  // The product of two e4m3 is exact. A tensor core cuts it 13 bits below the leading bit of the
  // largest product or of the group's sum so far, whose deviation is 1.3 times the largest product.
  // That makes k errors of either sign, of about 2^-12 of that product at most, beside which those
  // of float are nothing. The result and the reference are then each rounded to bf16.
  static Tolerance tolerance_for_reals(size_t k) {
    const double largest_product = std::pow(largest_fp8 * largest_scale, 2);
    return {.absolute = random_walk(k) * 0x1p-12 * largest_product, .relative = 2 * 0x1p-8};
  }

  static void reference(const Fp8* a, const float* a_scales, const Fp8* b, const float* b_scales,
                        __nv_bfloat16* c, int m, int n, int k, const Sample& sample) {
    const size_t groups = k / group;
    const auto multiply = [&](size_t first, size_t last) {
      for (size_t i = first; i < last; ++i) {
        if (!sample.includes(i)) continue;
        const size_t row = i / n;
        const size_t col = i % n;
        double sum = 0;
        for (size_t g = 0; g < groups; ++g) {
          sum += group_sum(a + row * k + g * group, b + col * k + g * group) *
                 a_scales[g * m + row] * b_scales[col / group * groups + g];
        }
        c[i] = sum;
      }
    };
    in_parallel(size_t{1} * m * n, multiply, 4096);
  }

  static void review(Review& review, const Fp8* a, const float* a_scales, const Fp8* b,
                     const float* b_scales, __nv_bfloat16* c, int m, int n, int k) {
    if (!review.failed() || review.test_case().scale > Scale::small) return;
    if (review.test_case().data == large_sums && is_near(c, review.expected(c), m * n)) {
      review.observe(
          "Every scale here is 1, and the totals pass 2^14 before they come back. The errors are "
          "slight beside that, as when a total has fewer bits than a float.");
    }
    if (!review.test_case().data.empty()) return;

    const int groups = k / group;
    // Whether c is what it would be if `scale` gave the factor for each group's sum.
    const auto is_scaled_by = [&](const auto& scale) {
      for (int i = 0; i < m * n; ++i) {
        double sum = 0;
        for (int g = 0; g < groups; ++g) {
          sum += group_sum(a + i / n * k + g * group, b + i % n * k + g * group) *
                 scale(i / n, i % n / group, g);
        }
        if (c[i] != __nv_bfloat16(sum)) return false;
      }
      return true;
    };
    const auto of_a = [&](int row, int g) { return a_scales[g * m + row]; };
    const auto of_b = [&](int block, int g) { return b_scales[block * groups + g]; };
    if (is_scaled_by([](int, int, int) { return 1; })) {
      review.advise("That is the product of a and b as they are stored, without their scales.");
    } else if (is_scaled_by([&](int row, int block, int g) {
                 return a_scales[row * groups + g] * of_b(block, g);
               })) {
      review.advise(
          "That is the product with a_scales read as m x k / 128. It lies the other way round: the "
          "scales of one group are neighbours, for all the rows.");
    } else if (is_scaled_by([&](int row, int block, int g) {
                 return of_a(row % 16 < 8 ? row : row - 8, g) * of_b(block, g);
               })) {
      review.advise(
          "Rows 8 to 15 of each 16 have the scales of rows 0 to 7. A lane's four sums lie in two "
          "rows, so it needs two scales of a.");
    } else if (is_scaled_by([&](int row, int block, int g) {
                 double scale = 0;
                 for (; g < groups; ++g) scale += of_a(row, g) * of_b(block, g);
                 return scale;
               })) {
      review.advise(
          "Each group's sum is added again with every later group's scales. Start the partial sums "
          "from zero in each group.");
    }
  }

 private:
  static constexpr double largest_fp8 = 448;
  static constexpr double largest_scale = 0x1p-8;

  static bool is_near(const __nv_bfloat16* actual, const __nv_bfloat16* wanted, int count) {
    double error = 0;
    double size = 0;
    for (int i = 0; i < count; ++i) {
      error += std::abs(float{actual[i]} - float{wanted[i]});
      size += std::abs(float{wanted[i]});
    }
    return error < size / 2;
  }

  // As in a group that has been scaled to fill the range: the largest value is three deviations.
  static std::function<double(size_t)> bell(Random& random) {
    return [part = random.reals(-largest_fp8 / 3, largest_fp8 / 3)](size_t i) {
      return part(3 * i) + part(3 * i + 1) + part(3 * i + 2);
    };
  }

  // A CPU converts e4m3 slowly, so both directions go through a table.
  static std::function<Fp8(size_t)> drawn_from(const std::function<double(size_t)>& source,
                                               Random& random) {
    std::vector<Fp8> pool(4096);
    for (size_t i = 0; i < pool.size(); ++i)
      pool[i] = Fp8(i % 2 == 0 ? source(i / 2) : -source(i / 2));
    return [pool, bits = random.bits()](size_t i) { return pool[bits(i) % pool.size()]; };
  }

  static double group_sum(const Fp8* left, const Fp8* right) {
    static const auto widened = [] {
      std::array<double, 256> all{};
      for (size_t bits = 0; bits < all.size(); ++bits)
        all[bits] = __half2float(__nv_cvt_fp8_to_halfraw(bits, __NV_E4M3));
      return all;
    }();
    double sum = 0;
    for (int d = 0; d < group; ++d) sum += widened[left[d].__x] * widened[right[d].__x];
    return sum;
  }
};

}  // namespace warpcamp::harness
