// The sizes of a block's work as a template's argument, and the four that are worth choosing from.
#pragma once

#include <warpcamp/error.hpp>

#include "choice.cuh"
#include "pipeline.cuh"

// The defaults give tiles of 128 x 128.
struct Tiling {
  int patch_rows = 8;
  int patch_cols = 8;
  int warps_down = 4;
  int warps_across = 2;
  int depth = 16;
  int stages = 3;
  int blocks_per_sm = 2;
};

// What one step along k needs in shared memory.
template <Tiling tiling>
struct alignas(16) Stage {
  static constexpr int threads = tiling.warps_down * tiling.warps_across * warp_size;
  static constexpr int rows = tiling.warps_down * lanes_down * tiling.patch_rows;
  static constexpr int cols = tiling.warps_across * lanes_across * tiling.patch_cols;
  static constexpr int depth = tiling.depth;

  // Transposed. A warp stores 8 values of k for each of 4 rows, which the padding sends to 32
  // banks.
  float a[depth][rows + quad];
  float b[depth][cols];
};

template <Tiling tiling>
using Sums = Patch<tiling.patch_rows, tiling.patch_cols>;

template <Tiling tiling>
int count_tiles(const Product& product) {
  return tiles_in(product.m, Stage<tiling>::rows) * tiles_in(product.n, Stage<tiling>::cols);
}

// Every row of b starts on a 16-byte boundary only if its length is a multiple of four, so a kernel
// comes in two widths. b must be aligned so, and no matrix may have more than 2^30 elements.
template <Tiling tiling>
void launch_pipelined(auto wide, auto narrow, dim3 blocks, cudaStream_t stream,
                      const Product& product, auto... more) {
  const auto kernel = product.n % quad == 0 ? wide : narrow;
  constexpr int shared_bytes = tiling.stages * sizeof(Stage<tiling>);  // past 48 KB, it has to ask
  warpcamp::check(
      cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, shared_bytes));
  kernel<<<blocks, Stage<tiling>::threads, shared_bytes, stream>>>(product, more...);
}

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
