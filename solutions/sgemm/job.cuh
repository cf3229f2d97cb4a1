// A block need not take all of a tile's steps along k.
#pragma once

#include "tilings.cuh"

// Some of the steps along k, for one tile of c.
struct Job {
  int tile;
  int first_step;
  int steps;
};

// One thread's sums for a job. The tile starts at (first_row, first_col) of c, and the thread's
// patch at (y, x) of the tile. Tiles are numbered row by row.
template <Tiling tiling>
struct TileSums {
  using Tiles = Stage<tiling>;

  int warp = threadIdx.x / warp_size;
  int y = warp / tiling.warps_across * lanes_down * tiling.patch_rows + lane_row() * quad;
  int x = warp % tiling.warps_across * lanes_across * tiling.patch_cols + lane_col() * quad;
  int first_row = 0;
  int first_col = 0;
  Sums<tiling> patch;

  // The whole block calls this.
  template <int width>
  __device__ void multiply(const Product& product, Job job) {
    const int tiles_across = tiles_in(product.n, Tiles::cols);
    first_row = job.tile / tiles_across * Tiles::rows;
    first_col = job.tile % tiles_across * Tiles::cols;
    const int first_k = job.first_step * Tiles::depth;
    Feeder<Tiles, width> feeder(product, first_row, first_col, first_k,
                                min(job.steps * Tiles::depth, product.k - first_k));
    run_pipeline<tiling.stages>(patch, feeder, job.steps, y, x);
  }

  // To the tile's place in a matrix of c's shape.
  __device__ void store(const Product& product, float* c) const {
    patch.store(c, product.m, product.n, first_row + y, first_col + x);
  }
};

// What cutting a tile costs, in multiply-adds: a second launch, and each element's way to scratch
// memory and back.
constexpr double launch_cost = 500'000;
constexpr double element_cost = 25;
