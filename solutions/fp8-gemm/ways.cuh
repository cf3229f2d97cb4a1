// The kernels to choose from, and what a product costs with each.
#pragma once

#include <algorithm>
#include <initializer_list>

#include "overlapped.cuh"
#include "scaled_kernel.cuh"

struct Way {
  decltype(&lab::fp8_gemm) run;
  int rows;
  int cols;

  /// That of the busiest multiprocessor. A tile's area is multiplied, and its sides are fetched.
  double cost(int m, int n, int sm_count) const {
    constexpr int for_each_row = 24;
    const double rounds = tiles_in(tiles_in(m, rows) * tiles_in(n, cols), sm_count);
    return rounds * (rows * cols + for_each_row * (rows + cols));
  }
};

template <template <class> class Method, int rows, int cols, int stages>
constexpr Way way = {multiply<Method, Tiling<rows, cols, stages>>, rows, cols};

constexpr Way square = way<Overlapped, 128, 128, 5>;
constexpr Way low = way<Overlapped, 64, 128, 8>;
constexpr Way small = way<Overlapped, 64, 64, 12>;

inline Way cheapest(std::initializer_list<Way> ways, int m, int n, int sm_count) {
  return std::min(ways, [&](const Way& one, const Way& other) {
    return one.cost(m, n, sm_count) < other.cost(m, n, sm_count);
  });
}
