// Reports and draws what a call gave, and names the mistake behind a wrong answer.
#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <string>

#include <warpcamp/compare.hpp>
#include <warpcamp/lab/plot.hpp>
#include <warpcamp/lab/review.hpp>

#include "own_matrix.hpp"

namespace warpcamp::harness::sparse {

/// The arguments of one call, with the outputs that it gave.
struct Call {
  lab::Csr a;
  const double* x;
  std::span<const double> y;
  int iterations;
  const double* u;
};

inline bool is_near(std::span<const double> actual, const Vector& expected, double margin = 1e-9) {
  return static_cast<bool>(compare(actual, expected, {.absolute = margin}));
}

inline std::string explain_product(const Call& call) {
  const lab::Csr& a = call.a;
  const auto comes_from_every = [&](int stride) {
    Vector y(a.rows);
    for (int row = 0; row < a.rows; ++row) {
      for (int k = a.row_starts[row]; k < a.row_starts[row + 1]; k += stride) {
        y[row] += a.values[k] * call.x[a.columns[k]];
      }
    }
    return is_near(call.y, y);
  };
  if (comes_from_every(a.nonzeros + 1)) {
    return "Only the first entry of each row counts. A row runs up to row_starts[row + 1], and if "
           "lanes share it, their sums have to be added up.";
  }
  for (int lanes = 2; lanes <= 32; lanes *= 2) {
    if (!comes_from_every(lanes)) continue;
    return "Only one entry in " + std::to_string(lanes) +
           " counts. If lanes share a row, their sums have to be added up.";
  }
  if (is_near(call.y, product(a, call.x), 1e-3)) {
    return "It is right to about a float's precision. Is the sum, or a shuffled value, a float?";
  }
  return {};
}

inline std::string explain_solver(const Call& call) {
  const std::span u(call.u, call.y.size());
  ConjugateGradients right(call.a, call.y.data());
  ConjugateGradients forgetful = right;
  for (int step = 0; step < call.iterations; ++step) {
    if (step > 0 && is_near(u, right.solution())) {
      return "y is right, but u is as it should be after " + std::to_string(step) + " of the " +
             std::to_string(call.iterations) + " steps.";
    }
    right.step();
    forgetful.step();
    forgetful.restart();
  }
  if (is_near(u, forgetful.solution())) {
    return "That is steepest descent, with p = r. The new direction keeps beta times the old one.";
  }
  return {};
}

/// Rounding makes two right solvers drift apart on a hard matrix, but only by a delay. So the error
/// must be no more than twice what the CPU's was after half as many steps.
inline void require_progress(Review& review, const Call& call, const Vector& energies) {
  const Vector error = difference({call.u, call.y.size()}, call.x);
  const double energy = dot(error, product(call.a, error.data()));
  const double allowed = 4 * std::abs(energies[call.iterations / 2]) + 1e-12 * energies.front();
  review.require(energy <= allowed, "u is farther from x than half as many steps should leave it.");
}

inline void report(Review& review, const Call& call) {
  const Vector u = call.iterations > 0 ? Vector(call.u, call.u + call.a.cols) : Vector(call.a.cols);
  const double size = norm(call.y);
  const double residual = norm(difference(call.y, product(call.a, u.data()).data()));
  review.report("nonzeros", call.a.nonzeros);
  review.report("norm", size);
  review.report("iterations", call.iterations);
  review.report("residual", size > 0 ? residual / size : 0);
}

/// Where the entries are: how many fall in each cell of a grid over the matrix.
inline Picture pattern_of(const lab::Csr& a) {
  const std::size_t cell = (std::max(a.rows, a.cols) + 255) / 256;
  const std::size_t rows = (a.rows + cell - 1) / cell;
  const std::size_t cols = (a.cols + cell - 1) / cell;
  Vector counts(rows * cols);
  for (int row = 0; row < a.rows; ++row) {
    for (int k = a.row_starts[row]; k < a.row_starts[row + 1]; ++k) {
      ++counts[row / cell * cols + a.columns[k] / cell];
    }
  }
  return heat_map(counts, rows, cols);
}

}  // namespace warpcamp::harness::sparse
