// Let the shape choose the tile. A product of 512 x 512 is only 16 tiles of 128 x 128, and one with
// 16 rows wastes seven eighths of each. The time is that of the multiprocessor with the most tiles.
// needs: sm_80
#include "sgemm.hpp"
#include "tilings.cuh"

// A tile starts at (first_row, first_col) of c, and this thread's patch at (y, x) of the tile.
// Tiles are numbered row by row.
template <Tiling tiling>
struct Place {
  int warp = threadIdx.x / warp_size;
  int y = warp / tiling.warps_across * lanes_down * tiling.patch_rows + lane_row() * quad;
  int x = warp % tiling.warps_across * lanes_across * tiling.patch_cols + lane_col() * quad;
  int first_row;
  int first_col;

  __device__ Place(const Product& product, int tile) {
    const int tiles_across = tiles_in(product.n, Stage<tiling>::cols);
    first_row = tile / tiles_across * Stage<tiling>::rows;
    first_col = tile % tiles_across * Stage<tiling>::cols;
  }
};

template <Tiling tiling, int width>
__global__ void __launch_bounds__(Stage<tiling>::threads, tiling.blocks_per_sm)
    sgemm_kernel(Product product) {
  const Place<tiling> place(product, blockIdx.x);
  Feeder<Stage<tiling>, width> feeder(product, place.first_row, place.first_col, 0, product.k);
  Sums<tiling> sums;
  run_pipeline<tiling.stages>(sums, feeder, tiles_in(product.k, tiling.depth), place.y, place.x);
  sums.store(product.c, product.m, product.n, place.first_row + place.y, place.first_col + place.x);
}

void lab::sgemm(const float* a, const float* b, float* c, int m, int n, int k, Gpu& gpu) {
  const Product product{a, b, c, m, n, k};
  const auto cost = [&]<class Choice>(Choice) {
    const int rounds = tiles_in(count_tiles<Choice::tiling>(product), gpu.sm_count);
    return Choice::step_cost * tiles_in(k, Choice::tiling.depth) * rounds;
  };
  run_cheapest_tiling(product, cost, [&]<class Choice>(Choice) {
    constexpr Tiling tiling = Choice::tiling;
    launch_pipelined<tiling>(sgemm_kernel<tiling, quad>, sgemm_kernel<tiling, 1>,
                             count_tiles<tiling>(product), gpu.stream, product);
  });
}
