#pragma once

#include <algorithm>

#include <warpcamp/lab/problem.hpp>

#include "transpose.hpp"

namespace warpcamp::harness {

struct Transpose {
  using Function = decltype(lab::transpose);
  static constexpr const char* size_names[] = {"rows", "cols"};

  static Cases cases() { return matrix_cases(); }

  static auto arguments(const Case& test_case, Random& random) {
    const size_t rows = test_case[0];
    const size_t cols = test_case[1];
    return std::tuple{input<float>("in", {rows, cols}, random.reals(-1, 1)),
                      output<float>("out", {cols, rows}), scalar(static_cast<int>(rows)),
                      scalar(static_cast<int>(cols))};
  }

  static void reference(const float* in, float* out, int rows, int cols) {
    // A strip of columns at a time, so that the CPU too uses each cache line that it loads.
    const auto transpose_strip = [&](size_t first_col, size_t last_col) {
      for (size_t row = 0; row < static_cast<size_t>(rows); ++row) {
        for (size_t col = first_col; col < last_col; ++col)
          out[col * rows + row] = in[row * cols + col];
      }
    };
    in_parallel(cols, transpose_strip, 16);
  }

  static void review(Review& review, const float* in, float* out, int rows, int cols) {
    if (review.failed() && std::equal(in, in + size_t{1} * rows * cols, out)) {
      review.advise(
          "out is a plain copy of in. Row and column have to change places exactly once "
          "on the way.");
    }
  }
};

}  // namespace warpcamp::harness
