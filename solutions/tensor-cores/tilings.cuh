// The tilings to choose from, and what a product costs with each.
#pragma once

#include "../sgemm/choice.cuh"
#include "late_stores.cuh"

using SmallTiling = Tiling<64, 128, 8>;
using SmallestTiling = Tiling<64, 64, 8>;

/// The time of `steps` along k and a last store, in that of a multiply-add for each k. A small tile
/// fetches more for each, and below some size a step gets no shorter.
template <class Tiling>
double cost_of_steps(double steps) {
  constexpr int shortest = 7000;
  constexpr int for_each_row = 24;
  return (steps + 1.5) * (std::max(Tiling::rows * Tiling::cols, shortest) +
                          for_each_row * (Tiling::rows + Tiling::cols));
}

/// That of the multiprocessor with the most tiles.
template <class Tiling>
double cost_in_rounds(int m, int n, int k, int sm_count) {
  const Schedule<Tiling> schedule(m, n, k);
  return cost_of_steps<Tiling>(1.0 * tiles_in(schedule.tiles(), sm_count) * schedule.steps);
}

inline void multiply_with_best_tiling(Matrix<const __half> a, Matrix<const __half> b,
                                      Matrix<__half> c, Gpu& gpu) {
  run_cheapest([&]<class Choice>(
                   Choice) { return cost_in_rounds<Choice>(c.rows, c.cols, a.cols, gpu.sm_count); },
               [&]<class Choice>(Choice) { multiply_storing_late<Choice>(a, b, c, gpu); },
               Tiling<128, 256, 4>{}, Tiling<128, 192, 4>{}, Tiling<192, 128, 4>{},
               Tiling<128, 128, 6>{}, SmallTiling{}, SmallestTiling{});
}
