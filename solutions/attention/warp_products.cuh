// A warp's two products, each with its left factor in registers.
#pragma once

#include "load_transposed.cuh"
#include "panels.cuh"

/// A warp's 16 queries.
struct Queries {
  Fragment at[head_size / 16];
};

template <int rows>
__device__ Queries load_queries(Panels<rows>& from, int first_row) {
  Queries queries;
#pragma unroll
  for (int col = 0; col < head_size; col += 16) {
    queries.at[col / 16] = load_fragment(from[col / panel_cols], first_row, col % panel_cols);
  }
  return queries;
}

template <int rows>
__device__ Sums<rows> score_keys(const Queries& queries, Panels<rows>& keys) {
  Sums<rows> scores = {};
#pragma unroll
  for (int col = 0; col < head_size; col += 16) {
#pragma unroll
    for (int key = 0; key < rows; key += 16) {
      multiply_add(scores, key, queries.at[col / 16],
                   load_right_fragment(keys[col / panel_cols], key, col % panel_cols));
    }
  }
  return scores;
}

/// Rounded to half, the sums of the first product are already laid out as this one's left factor.
template <int rows>
__device__ void add_values(Sums<head_size>& mix, const Sums<rows>& weights, Panels<rows>& values) {
#pragma unroll
  for (int key = 0; key < rows; key += 16) {
    const Fragment left = to_halves(weights, key);
#pragma unroll
    for (int col = 0; col < head_size; col += 16) {
      multiply_add(mix, col, left,
                   load_transposed(values[col / panel_cols], key, col % panel_cols));
    }
  }
}
