// The product and the solver on the CPU.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <functional>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

#include <warpcamp/lab/parallel.hpp>

#include "spmv.hpp"

namespace warpcamp::harness::sparse {

using Vector = std::vector<double>;

inline void multiply(const lab::Csr& a, const double* x, double* y) {
  const auto multiply_rows = [&](std::size_t first, std::size_t last) {
    for (std::size_t row = first; row < last; ++row) {
      long double sum = 0;
      for (int k = a.row_starts[row]; k < a.row_starts[row + 1]; ++k) {
        sum += static_cast<long double>(a.values[k]) * x[a.columns[k]];
      }
      y[row] = static_cast<double>(sum);
    }
  };
  in_parallel(a.rows, multiply_rows, std::size_t{1} << 16);
}

inline Vector product(const lab::Csr& a, const double* x) {
  Vector y(a.rows);
  multiply(a, x, y.data());
  return y;
}

inline double dot(std::span<const double> a, std::span<const double> b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

/// The 2-norm. The wider type keeps the squares from overflowing or vanishing.
inline double norm(std::span<const double> v) {
  long double sum = 0;
  for (const long double element : v) sum += element * element;
  return static_cast<double>(std::sqrt(sum));
}

inline Vector difference(std::span<const double> a, const double* b) {
  Vector result(a.size());
  std::transform(a.begin(), a.end(), b, result.begin(), std::minus<>{});
  return result;
}

inline bool is_symmetric(const lab::Csr& a) {
  if (a.rows != a.cols) return false;
  const auto at = [&](int row, int col) {
    const int* end = a.columns + a.row_starts[row + 1];
    const int* found = std::lower_bound(a.columns + a.row_starts[row], end, col);
    return found != end && *found == col ? a.values[found - a.columns] : 0;
  };
  for (int row = 0; row < a.rows; ++row) {
    for (int k = a.row_starts[row]; k < a.row_starts[row + 1]; ++k) {
      if (a.values[k] != at(a.columns[k], row)) return false;
    }
  }
  return true;
}

/// Solves A u = y, a step at a time.
class ConjugateGradients {
 public:
  ConjugateGradients(const lab::Csr& a, const double* y)
      : a_(a), u_(a.rows), r_(y, y + a.rows), p_(r_), ap_(a.rows), square_(dot(r_, r_)) {}

  const Vector& solution() const { return u_; }
  const Vector& residual() const { return r_; }

  /// False, with nothing changed, if the residual is 0 or A has proved not to be positive definite.
  bool step() {
    multiply(a_, p_.data(), ap_.data());
    const double curvature = dot(p_, ap_);
    if (!std::isfinite(curvature) || curvature <= 0 || square_ == 0) return false;
    const double alpha = square_ / curvature;
    for (std::size_t i = 0; i < u_.size(); ++i) {
      u_[i] += alpha * p_[i];
      r_[i] -= alpha * ap_[i];
    }
    const double before = std::exchange(square_, dot(r_, r_));
    const double beta = square_ / before;
    for (std::size_t i = 0; i < p_.size(); ++i) p_[i] = r_[i] + beta * p_[i];
    return true;
  }

  /// Forgets the earlier directions, which makes the next step one of steepest descent.
  void restart() { p_ = r_; }

 private:
  lab::Csr a_;
  Vector u_;
  Vector r_;
  Vector p_;
  Vector ap_;
  double square_;
};

}  // namespace warpcamp::harness::sparse
