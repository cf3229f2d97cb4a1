// Layer normalisation on the CPU, computed in double. Real is the type of the arrays.
#pragma once

#include <cmath>
#include <cstddef>
#include <vector>

#include <warpcamp/lab/parallel.hpp>

#include "layernorm.hpp"

namespace warpcamp::harness::layer_norm {

struct Moments {
  double mean = 0;
  double variance = 0;

  double rstd() const { return 1 / std::sqrt(variance + lab::epsilon); }
};

/// Of element(0) to element(cols - 1).
template <class Element>
Moments moments(const Element& element, size_t cols) {
  double sum = 0;
  for (size_t col = 0; col < cols; ++col) sum += element(col);
  const double mean = sum / cols;
  double squares = 0;
  for (size_t col = 0; col < cols; ++col) {
    const double deviation = element(col) - mean;
    squares += deviation * deviation;
  }
  return {mean, squares / cols};
}

template <class Work>
void for_each_row(size_t rows, size_t cols, const Work& work) {
  const auto some_rows = [&](size_t first, size_t last) {
    for (size_t row = first; row < last; ++row) work(row, row * cols);
  };
  in_parallel(rows, some_rows, 1 + 65'536 / cols);
}

template <class Real>
void forward(const Real* x, const Real* weight, const Real* bias, Real* y, Real* mean, Real* rstd,
             size_t rows, size_t cols) {
  for_each_row(rows, cols, [&](size_t row, size_t start) {
    const Moments found = moments([&](size_t col) { return x[start + col]; }, cols);
    const double scale = found.rstd();
    for (size_t col = 0; col < cols; ++col)
      y[start + col] = (x[start + col] - found.mean) * scale * weight[col] + bias[col];
    mean[row] = found.mean;
    rstd[row] = scale;
  });
}

template <class Real>
void backward(const Real* dy, const Real* x, const Real* weight, const Real* mean, const Real* rstd,
              Real* dx, Real* dweight, Real* dbias, size_t rows, size_t cols) {
  const auto xhat = [&](size_t row, size_t col) {
    return (double{x[row * cols + col]} - mean[row]) * rstd[row];
  };
  for_each_row(rows, cols, [&](size_t row, size_t start) {
    const auto g = [&](size_t col) { return double{dy[start + col]} * weight[col]; };
    double sum_g = 0;
    double sum_g_xhat = 0;
    for (size_t col = 0; col < cols; ++col) {
      sum_g += g(col);
      sum_g_xhat += g(col) * xhat(row, col);
    }
    for (size_t col = 0; col < cols; ++col)
      dx[start + col] = rstd[row] * (g(col) - (sum_g + xhat(row, col) * sum_g_xhat) / cols);
  });

  const auto some_columns = [&](size_t first, size_t last) {
    std::vector<double> weight_sums(last - first);
    std::vector<double> bias_sums(last - first);
    for (size_t row = 0; row < rows; ++row) {
      for (size_t col = first; col < last; ++col) {
        weight_sums[col - first] += dy[row * cols + col] * xhat(row, col);
        bias_sums[col - first] += dy[row * cols + col];
      }
    }
    std::copy(weight_sums.begin(), weight_sums.end(), dweight + first);
    std::copy(bias_sums.begin(), bias_sums.end(), dbias + first);
  };
  in_parallel(cols, some_columns, 64);
}

}  // namespace warpcamp::harness::layer_norm
