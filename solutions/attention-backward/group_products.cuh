// A warpgroup's three kinds of product. Each is a group of its own, which the caller waits for.
#pragma once

#include <warpcamp/steps/tma.cuh>
#include <warpcamp/steps/wgmma.cuh>

#include "../tensor-cores/swizzle.cuh"
#include "pairs.cuh"

/// Starts the dot products of the warpgroup's 64 rows of `left` with every row of `right`.
__device__ inline void start_dots(Pairs& dots, const Panels<key_tile>& left,
                                  const Panels<query_tile>& right, int warp) {
  pin(dots);
  begin_products();
#pragma unroll
  for (int panel = 0; panel < panels; ++panel) {
    const Descriptor a(left[panel]);
    const Descriptor b(right[panel]);
#pragma unroll
    for (int col = 0; col < panel_cols; col += wgmma_depth) {
      start_product(dots, a.at(warp / 4 * warpgroup_rows, col), b.at(0, col), panel + col > 0);
    }
  }
  commit_products();
}

/// Starts to add every query's row, times its weight, to the sums of each key.
__device__ inline void start_adding(Sums<head_size>& sums, const Weights& weights,
                                    const Panels<query_tile>& rows) {
  const Descriptor b(rows[0]);
  pin(sums);
  begin_products();
#pragma unroll
  for (int query = 0; query < query_tile; query += wgmma_depth) {
    start_product(sums, weights.at[query / wgmma_depth], b.at(query, 0));
  }
  commit_products();
}

/// The warp writes the rows of its 16 keys, for start_mixing(). A barrier must follow.
__device__ inline void pass_on(Panel<key_tile>& dscores, const Weights& weights, int warp) {
  const int lane = threadIdx.x % warp_size;
#pragma unroll
  for (int query = 0; query < query_tile; query += 16) {
    store_quarters(chunk_at(dscores, warp * 16 + lane % 16, query + lane / 16 * 8),
                   weights.at[query / 16]);
  }
  publish_to_tma();  // wgmma reads by the same path.
}

/// Starts to mix the warpgroup's panel of all the keys, for all the queries.
__device__ inline void start_mixing(Sums<panel_cols>& dq, const Panel<key_tile>& dscores,
                                    const Panels<key_tile>& keys, int warp) {
  const Descriptor a(dscores);
  const Descriptor b(keys[warp / 4]);
  pin(dq);
  begin_products();
#pragma unroll
  for (int key = 0; key < key_tile; key += wgmma_depth) {
    start_transposed_product(dq, a.at(key, 0), b.at(key, 0), key > 0);
  }
  commit_products();
}

/// Waits until all but the latest `pending` groups of products are done, these sums among them.
template <int pending, int... cols>
__device__ void finish(Sums<cols>&... sums) {
  wait_for_products<pending>();
  (pin(sums), ...);
}
