// The simulator's cases are too small for the top rung to choose most of its tilings. Here each
// takes a quarter of the rows, with its last three tiles cut into shares.
// needs: sm_80
// expect: pass
#include "../../../solutions/sgemm/stream_k.cuh"
#include "sgemm.hpp"

void lab::sgemm(const float* a, const float* b, float* c, int m, int n, int k, Gpu& gpu) {
  for (int quarter = 0; quarter < 4; ++quarter) {
    const int first = quarter * m / 4;
    const Product part{a + first * k, b, c + first * n, (quarter + 1) * m / 4 - first, n, k};
    if (part.m == 0) continue;
    const auto is_other = [&]<class Choice>(Choice) {
      constexpr int cols[] = {256, 64, 128, 32};
      return Stage<Choice::tiling>::cols == cols[quarter] ? 0.0 : 1.0;
    };
    run_cheapest_tiling(part, is_other, [&]<class Choice>(Choice) {
      const int tiles = count_tiles<Choice::tiling>(part);
      const int steps = tiles_in(k, Choice::tiling.depth);
      const int whole = tiles - std::min(tiles, 3);
      multiply_in_shares<Choice::tiling>(
          part, {whole, tiles - whole, steps, tiles_in(2 * steps, 3)}, gpu);
    });
  }
}
