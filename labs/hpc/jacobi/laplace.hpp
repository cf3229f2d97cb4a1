// Jacobi's method for Laplace's equation, on the CPU.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <memory>
#include <mutex>

#include <warpcamp/lab/parallel.hpp>

namespace warpcamp::harness::laplace {

/// One sweep. Returns the largest change of any cell.
inline double sweep(const double* from, double* to, std::size_t rows, std::size_t cols) {
  std::mutex mutex;
  double largest = 0;
  const auto sweep_rows = [&](std::size_t first, std::size_t last) {
    std::copy(from + first * cols, from + last * cols, to + first * cols);
    double change = 0;
    for (auto row = std::max<std::size_t>(first, 1); row < std::min(last, rows - 1); ++row) {
      for (auto i = row * cols + 1; i < (row + 1) * cols - 1; ++i) {
        to[i] = 0.25 * ((from[i - cols] + from[i + cols]) + (from[i - 1] + from[i + 1]));
        change = std::max(change, std::abs(to[i] - from[i]));
      }
    }
    const std::scoped_lock lock(mutex);
    largest = std::max(largest, change);
  };
  constexpr std::size_t cells_per_piece = 1 << 18;
  in_parallel(rows, sweep_rows, cells_per_piece / cols + 1);
  return largest;
}

/// What lab::jacobi does, with host pointers.
inline void relax(const double* in, double* out, double* changes, int rows, int cols, int sweeps) {
  const auto spare = std::make_unique_for_overwrite<double[]>(std::size_t{1} * rows * cols);
  const double* from = in;
  for (int done = 0; done < sweeps; ++done) {
    double* to = (sweeps - done) % 2 == 1 ? out : spare.get();
    changes[done] = sweep(from, to, rows, cols);
    from = to;
  }
}

}  // namespace warpcamp::harness::laplace
