// The tilings that the last rungs choose from.
#pragma once

#include "choice.cuh"
#include "pipeline.cuh"

// Small tiles read more for each multiply-add. `slowness` is the time of one in percent of the
// best, as measured on a large product.
template <Tiling given, int slowness>
struct Option {
  static constexpr Tiling tiling = given;
  static constexpr int tile_size = Stage<tiling>::rows * Stage<tiling>::cols;
  // One block's step along k, in the time of a multiprocessor's multiply-adds at their best.
  static constexpr double step_cost = tile_size * tiling.depth * slowness / 100.0;
};

void run_cheapest_tiling(const Product& product, auto cost, auto run) {
  constexpr Tiling large{
      .patch_rows = 16, .warps_down = 2, .warps_across = 4, .blocks_per_sm = 1};  // 128 x 256
  constexpr Tiling medium{.warps_across = 1, .blocks_per_sm = 4};                 // 128 x 64
  constexpr Tiling flat{.patch_rows = 4,
                        .patch_cols = 4,
                        .warps_down = 1,
                        .warps_across = 4,
                        .stages = 4,
                        .blocks_per_sm = 4};  // 16 x 128
  constexpr Tiling narrow{.patch_rows = 4,
                          .patch_cols = 4,
                          .warps_across = 1,
                          .depth = 32,
                          .blocks_per_sm = 4};  // 64 x 32
  // A multiprocessor has only one large tile, so nothing hides the four times as many copies and
  // stores that rows out of alignment take.
  const auto with_alignment = [&](auto option) {
    return cost(option) * (option.tiling.blocks_per_sm == 1 && product.n % quad != 0 ? 1.1 : 1);
  };
  run_cheapest(with_alignment, run, Option<large, 100>{}, Option<medium, 104>{},
               Option<flat, 150>{}, Option<narrow, 160>{});
}
