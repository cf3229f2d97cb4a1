// The lattice Boltzmann method on the CPU, in double precision. It is the reference of the
// lattice-boltzmann lab, and makes the flows that the surrogate lab learns from.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <vector>

#include <warpcamp/lab/parallel.hpp>

#include "warpcamp/lab/d2q9.hpp"

namespace warpcamp::d2q9 {

using Populations = std::array<double, directions>;

struct Moments {
  double density = 0;
  double ux = 0;
  double uy = 0;
};

inline Moments moments_of(const Populations& f) {
  Moments sums;
#pragma GCC unroll 9
  for (int q = 0; q < directions; ++q) {
    sums.density += f[q];
    sums.ux += dx(q) * f[q];
    sums.uy += dy(q) * f[q];
  }
  if (sums.density == 0) return {};  // a solid cell
  return {sums.density, sums.ux / sums.density, sums.uy / sums.density};
}

inline double equilibrium(int q, const Moments& m) {
  const double along = dx(q) * m.ux + dy(q) * m.uy;
  const double square = m.ux * m.ux + m.uy * m.uy;
  return weight<double>(q) * m.density * (1 + 3 * along + 4.5 * along * along - 1.5 * square);
}

/// A grid that wraps round at its edges. Its populations are stored as [direction][row][col].
struct Lattice {
  const Cell* cells;
  int rows;
  int cols;
  Flow flow;

  std::size_t size() const { return std::size_t{1} * rows * cols; }

  /// The cell from which direction q leads to this one.
  std::size_t upstream(int row, int col, int q) const {
    const auto wrap = [](int i, int n) { return i < 0 ? n - 1 : i == n ? 0 : i; };
    return std::size_t{1} * wrap(row - dy(q), rows) * cols + wrap(col - dx(q), cols);
  }

  template <class Real>
  Moments moments_at(const Real* f, std::size_t cell) const {
    Populations here;
    for (int q = 0; q < directions; ++q) here[q] = f[q * size() + cell];
    return moments_of(here);
  }

  /// What a cell holds one step after `in`.
  template <class Real>
  Populations next(const Real* in, int row, int col) const {
    Populations f{};
    const std::size_t here = upstream(row, col, at_rest);
    if (cells[here] != Cell::fluid) return f;
#pragma GCC unroll 9
    for (int q = 0; q < directions; ++q) {
      const std::size_t from = upstream(row, col, q);
      f[q] = in[cells[from] == Cell::fluid ? q * size() + from : opposite(q) * size() + here];
      if (cells[from] == Cell::moving) f[q] += 6 * weight<double>(q) * dx(q) * flow.speed;
    }
    const Moments moments = moments_of(f);
#pragma GCC unroll 9
    for (int q = 0; q < directions; ++q) f[q] += flow.omega * (equilibrium(q, moments) - f[q]);
    return f;
  }

  template <class In, class Out>
  void step(const In* in, Out* out) const {
    const auto step_rows = [&](std::size_t first, std::size_t last) {
      for (std::size_t row = first; row < last; ++row) {
        for (int col = 0; col < cols; ++col) {
          const Populations f = next(in, static_cast<int>(row), col);
          for (int q = 0; q < directions; ++q) out[q * size() + row * cols + col] = f[q];
        }
      }
    };
    constexpr int cells_worth_a_thread = 1 << 16;
    if (size() < 2 * cells_worth_a_thread) return step_rows(0, rows);
    harness::in_parallel(rows, step_rows, cells_worth_a_thread / cols + 1);
  }

  /// Takes at least one step, and rounds to Real only at the end.
  template <class Real>
  void run(const Real* start, Real* end, int steps) const {
    if (steps == 1) return step(start, end);
    std::vector<double> now(directions * size());
    std::vector<double> later(now.size());
    step(start, now.data());
    for (int i = 2; i < steps; ++i) {
      step(now.data(), later.data());
      now.swap(later);
    }
    step(now.data(), end);
  }
};

}  // namespace warpcamp::d2q9
