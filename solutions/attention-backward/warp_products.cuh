// The two kinds of product that a warp makes for its 16 keys.
#pragma once

#include "../attention/load_transposed.cuh"
#include "pairs.cuh"

/// The dot products of the 16 rows from `first_row` of `left` with every row of `right`.
__device__ inline Pairs dot_rows(Panels<key_tile>& left, int first_row, Panels<query_tile>& right) {
  Pairs dots = {};
#pragma unroll
  for (int col = 0; col < head_size; col += 16) {
    const Fragment mine = load_fragment(left[col / panel_cols], first_row, col % panel_cols);
#pragma unroll
    for (int query = 0; query < query_tile; query += 16) {
      multiply_add(dots, query, mine,
                   load_right_fragment(right[col / panel_cols], query, col % panel_cols));
    }
  }
  return dots;
}

/// Adds every query's row, times its weight, to the sums of each key.
__device__ inline void add_rows(Sums<head_size>& sums, const Weights& weights,
                                Panels<query_tile>& rows) {
#pragma unroll
  for (int query = 0; query < query_tile; query += 16) {
#pragma unroll
    for (int col = 0; col < head_size; col += 16) {
      multiply_add(sums, col, weights.at[query / 16],
                   load_transposed(rows[col / panel_cols], query, col % panel_cols));
    }
  }
}
