// Let the shape choose the tile. A product of 512 x 512 is only 16 tiles of 128 x 128, and one with
// 16 rows wastes seven eighths of each. The time is that of the multiprocessor with the most tiles.
// needs: sm_80
#include "sgemm.hpp"
#include "tilings.cuh"

void lab::sgemm(const float* a, const float* b, float* c, int m, int n, int k, Gpu& gpu) {
  const Product product{a, b, c, m, n, k};
  const auto cost = [&]<class Choice>(Choice) {
    const int rounds = tiles_in(count_tiles<Choice::tiling>(product), gpu.sm_count);
    return Choice::step_cost * tiles_in(k, Choice::tiling.depth) * rounds;
  };
  run_cheapest_tiling(product, cost, [&]<class Choice>(Choice) {
    multiply_pipelined<Choice::tiling>(product, gpu.stream);
  });
}
