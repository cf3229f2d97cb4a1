// A block's tile of 128 x 128, and what its warps read of a step along k.
#pragma once

#include "load_fragments.cuh"

constexpr int tile = 128;
constexpr int warp_tile = 64;
constexpr int fragments = warp_tile / 16;
constexpr int block_size = 4 * warp_size;
constexpr int stages = 3;
constexpr int slices = panel_cols / 16;          // in a step
constexpr int products = fragments * fragments;  // in a slice

struct Stage {
  Panel<tile> a;
  Panel<tile> b;
};

/// All that a warp multiplies in one slice.
struct Factors {
  Fragment a[fragments];
  Fragment b[fragments];
};

__device__ inline Factors read_slice(Stage& stage, int warp_row, int warp_col, int slice) {
  Factors factors;
#pragma unroll
  for (int i = 0; i < fragments; ++i) {
    factors.a[i] = load_fragment(stage.a, warp_row + 16 * i, 16 * slice);
    factors.b[i] = load_right_fragment(stage.b, warp_col + 16 * i, 16 * slice);
  }
  return factors;
}
