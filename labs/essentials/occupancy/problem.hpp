#pragma once

#include <vector>

#include <warpcamp/lab/problem.hpp>

#include "occupancy.hpp"

namespace warpcamp::harness {

struct Occupancy {
  using Function = decltype(lab::occupancy);
  static constexpr const char* size_names[] = {"rows", "systems"};

  // Elimination solves a system whose entries are each off by 3 roundings for every one in a row's
  // arithmetic (Higham, Accuracy and Stability of Numerical Algorithms, 9.6), and 10 of those allow
  // for a fast division. A row's entries sum to at most 6, and neither the inverse's norm nor any
  // unknown exceeds 1.
  static constexpr Tolerance tolerance{.absolute = 3 * 10 * 6 * float_roundoff};

  static Cases cases() {
    return {{{3, 1}},
            {{4, 33}},
            {{8, 64}},
            {{9, 257}},
            {{17, 31}},
            {{41, 35}},
            {{192, 2}},
            {.sizes = {8, 4096}, .scale = Scale::small, .counted = true},
            {{137, 97}, Scale::small},
            {{192, 65}, Scale::small},
            {{5, 200'003}, Scale::medium},
            {{3, 357'913'941}, Scale::limit},
            {{192, 5'592'405}, Scale::limit},
            {{3, 3'000'017}, Scale::large},
            {{60, 150'001}, Scale::large},
            {{191, 40'009}, Scale::large}};
  }

  static auto arguments(const Case& test_case, Random& random) {
    const Shape& shape = test_case.sizes;
    // Never near 0, so that every term matters.
    const auto either_sign = [&random](double low, double high) {
      return [size = random.reals(low, high), sign = random.nonzero_integers(1)](size_t i) {
        return sign(i) * size(i);
      };
    };
    const auto zero_in_row = [&](size_t row) {
      return [row, systems = shape[1], value = either_sign(0.25, 1)](size_t i) {
        return i / systems == row ? 0 : value(i);
      };
    };
    return std::tuple{in_out<float>("lower", shape, zero_in_row(0)).expendable(),
                      in_out<float>("diagonal", shape, either_sign(3, 4)).expendable(),
                      in_out<float>("upper", shape, zero_in_row(shape[0] - 1)).expendable(),
                      in_out<float>("x", shape, either_sign(0.25, 1)).within(tolerance),
                      scalar(static_cast<int>(shape[0])),
                      scalar(static_cast<int>(shape[1]))};
  }

  struct Reduced {
    double upper = 0;
    double x = 0;
  };

  // The way down, for the system whose first row is at these addresses.
  static void eliminate(const float* lower, const float* diagonal, const float* upper,
                        const float* x, size_t systems, std::vector<Reduced>& reduced) {
    Reduced above;
    for (size_t row = 0; row < reduced.size(); ++row) {
      const size_t i = row * systems;
      const double pivot = diagonal[i] - lower[i] * above.upper;
      reduced[row] = above = {upper[i] / pivot, (x[i] - lower[i] * above.x) / pivot};
    }
  }

  static void reference(float* lower, float* diagonal, float* upper, float* x, int rows,
                        int systems) {
    const auto some_systems = [&](size_t first, size_t last) {
      std::vector<Reduced> reduced(rows);
      for (size_t s = first; s < last; ++s) {
        eliminate(lower + s, diagonal + s, upper + s, x + s, systems, reduced);
        double below = 0;
        for (size_t row = rows; row-- > 0;) {
          below = reduced[row].x - reduced[row].upper * below;
          x[row * systems + s] = static_cast<float>(below);
        }
      }
    };
    in_parallel(systems, some_systems, 2048);
  }

  // Looks for the unfinished work that gives the first system.
  static void review(Review& review, float* lower, float* diagonal, float* upper, float* x,
                     int rows, int systems) {
    if (!review.failed()) return;
    const auto every_row_is = [&](const auto& value_of) {
      for (size_t row = 0; row < static_cast<size_t>(rows); ++row) {
        if (!tolerance.admits(x[row * systems], value_of(row))) return false;
      }
      return true;
    };
    const float* old_x = review.before(x);
    const float* old_diagonal = review.before(diagonal);
    std::vector<Reduced> reduced(rows);
    eliminate(review.before(lower), old_diagonal, review.before(upper), old_x, systems, reduced);
    if (every_row_is([&](size_t row) { return review.expected(x)[row * systems]; })) return;
    if (every_row_is(
            [&](size_t row) { return old_x[row * systems] / old_diagonal[row * systems]; })) {
      review.advise("That is x / diagonal: each row has been solved as if it had no neighbours.");
    } else if (every_row_is([&](size_t row) { return reduced[row].x; })) {
      review.advise("That is x after the way down. On the way up, subtract upper * the row below.");
    }
  }
};

}  // namespace warpcamp::harness
