// A block of 16 queries. Each has a warp for its softmax, but their dot products are made together.
#pragma once

#include "../tensor-cores/load_fragments.cuh"
#include "panels.cuh"

constexpr int warps = 16;
constexpr int block_size = warps * warp_size;
constexpr int tile = warp_size;  // Each lane weighs one key of a tile.

/// A row for each query. The padding spreads the rows that a warp writes together over the banks.
using Dots = float[warps][tile + 8];

/// One warp multiplies all the queries by the 16 keys from row `key` of the tile.
__device__ inline void score_keys(Dots& dots, Panels<warps>& queries, Panels<tile>& keys, int key) {
  Sums<16> sums = {};
#pragma unroll
  for (int col = 0; col < head_size; col += 16) {
    multiply_add(sums, 0, load_fragment(queries[col / panel_cols], 0, col % panel_cols),
                 load_right_fragment(keys[col / panel_cols], key, col % panel_cols));
  }
#pragma unroll
  for (int group = 0; group < sums.groups; ++group) {
#pragma unroll
    for (int i = 0; i < 4; ++i) {
      dots[sums.row_of(i)][key + sums.col_of(group, i)] = sums.at[group][i];
    }
  }
}

// These two give every lane the result.
__device__ inline float warp_max(float value) {
  for (int distance = warp_size / 2; distance > 0; distance /= 2) {
    value = fmaxf(value, __shfl_xor_sync(all_lanes, value, distance));
  }
  return value;
}

__device__ inline float warp_sum(float value) {
  for (int distance = warp_size / 2; distance > 0; distance /= 2) {
    value += __shfl_xor_sync(all_lanes, value, distance);
  }
  return value;
}
