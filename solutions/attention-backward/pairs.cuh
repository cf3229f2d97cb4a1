// The arithmetic on a warp's pairs, which have a row for each key and a column for each query.
#pragma once

#include <cmath>

#include <warpcamp/steps/fragments.cuh>

#include "../../ai/attention/steps/fast_exp2.cuh"
#include "tiles.cuh"

constexpr float log2_e = 1.44269504F;

using Pairs = Sums<query_tile>;

/// What a tile's queries bring besides their rows. Both are 0 for a query past the end.
struct alignas(128) Notes {
  float lse[query_tile];  ///< times log2(e)
  float delta[query_tile];
};

/// Turns the dot products of keys and queries into shares.
__device__ inline void make_shares(Pairs& dots, const Notes& notes, int first_key,
                                   int first_query) {
  const bool meets_diagonal = first_key + 15 > first_query;
  if (meets_diagonal) {
#pragma unroll
    for (int group = 0; group < dots.groups; ++group) {
#pragma unroll
      for (int i = 0; i < 4; ++i) {
        const bool is_hidden = first_key + dots.row_of(i) > first_query + dots.col_of(group, i);
        if (is_hidden) dots.at[group][i] = -INFINITY;
      }
    }
  }
#pragma unroll
  for (int group = 0; group < dots.groups; ++group) {
#pragma unroll
    for (int i = 0; i < 4; ++i) {
      const float lse = notes.lse[dots.col_of(group, i)];
      dots.at[group][i] = fast_exp2(fmaf(dots.at[group][i], lab::score_scale * log2_e, -lse));
    }
  }
}

/// Turns the gradients of the shares into those of the scores.
__device__ inline void make_dscores(Pairs& dshares, const Pairs& shares, const Notes& notes) {
#pragma unroll
  for (int group = 0; group < shares.groups; ++group) {
#pragma unroll
    for (int i = 0; i < 4; ++i) {
      const float delta = notes.delta[shares.col_of(group, i)];
      dshares.at[group][i] = shares.at[group][i] * (dshares.at[group][i] - delta);
    }
  }
}

/// Pairs that are rounded to half, as the left factor of a product.
struct Weights {
  Fragment at[query_tile / 16];
};

__device__ inline Weights round_pairs(const Pairs& pairs) {
  Weights rounded;
#pragma unroll
  for (int query = 0; query < query_tile; query += 16) {
    rounded.at[query / 16] = to_halves(pairs, query);
  }
  return rounded;
}

template <int cols>
__device__ void apply_scale(Sums<cols>& sums) {
#pragma unroll
  for (int i = 0; i < 4 * sums.groups; ++i) sums.at[i / 4][i % 4] *= lab::score_scale;
}
