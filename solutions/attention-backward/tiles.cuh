// A block keeps a tile of keys and values, and goes through the tiles of queries that see them.
#pragma once

#include <warpcamp/steps/half_matrix.cuh>

#include "attention-backward.hpp"

using lab::head_size;

constexpr int key_tile = 128;
constexpr int query_tile = 64;
constexpr int warps = key_tile / 16;
constexpr int block_size = warps * warp_size;
constexpr int panels = head_size / panel_cols;

/// A row for each token. Its columns 0 to 63 are in the first panel, and the rest in the second.
template <int rows>
using Panels = Panel<rows>[panels];

/// Their rows are numbered through all the heads of the batch: head * tokens + token.
struct Arrays {
  const __half *q, *k, *v, *out, *dout;
  const float* lse;
  __half *dq, *dk, *dv;
  int group;  ///< query heads for each head of keys and values
  int tokens;

  template <class Half>
  __host__ __device__ Matrix<Half> head_of(Half* array, int head) const {
    return {array + head * tokens * head_size, tokens, head_size, head_size};
  }
};
