// A block's tile of 128 x 128, and each thread's place in it.
#pragma once

#include "feeder.cuh"

constexpr int patch = 8;
constexpr int warps_down = 4;
constexpr int warps_across = 2;
using Sums = Patch<patch, patch>;

// What one step along k needs in shared memory.
struct alignas(16) Stage {
  static constexpr int threads = warps_down * warps_across * warp_size;
  static constexpr int rows = warps_down * lanes_down * patch;
  static constexpr int cols = warps_across * lanes_across * patch;
  static constexpr int depth = 16;

  // Transposed. A warp stores 8 values of k for each of 4 rows, which the padding sends to 32
  // banks.
  float a[depth][rows + quad];
  float b[depth][cols];
};

// A tile starts at (first_row, first_col) of c, and this thread's patch at (y, x) of the tile.
// Tiles are numbered row by row.
struct Place {
  int warp = threadIdx.x / warp_size;
  int y = warp / warps_across * lanes_down * patch + lane_row() * quad;
  int x = warp % warps_across * lanes_across * patch + lane_col() * quad;
  int first_row;
  int first_col;

  __device__ Place(const Product& product, int tile)
      : first_row(tile / tiles_in(product.n, Stage::cols) * Stage::rows),
        first_col(tile % tiles_in(product.n, Stage::cols) * Stage::cols) {}
};

inline int count_tiles(const Product& product) {
  return tiles_in(product.m, Stage::rows) * tiles_in(product.n, Stage::cols);
}
