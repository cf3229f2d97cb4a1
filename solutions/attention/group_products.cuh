// A warpgroup's two products.
#pragma once

#include <warpcamp/steps/wgmma.cuh>

#include "hopper_tiles.cuh"

/// Starts the dot products of the warpgroup's 64 queries with a tile of keys.
__device__ inline void start_scores(Sums<tile>& scores, const Tile& queries, const Tile& keys,
                                    int warp) {
  begin_products();
#pragma unroll
  for (int panel = 0; panel < panels; ++panel) {
    const Descriptor q(queries[panel]);
    const Descriptor k(keys[panel]);
#pragma unroll
    for (int col = 0; col < panel_cols; col += wgmma_depth) {
      start_product(scores, q.at(warp / 4 * warpgroup_rows, col), k.at(0, col), panel + col > 0);
    }
  }
  commit_products();
}

/// A tile's weights, rounded to half. They must stay as they are while a product reads them.
struct Weights {
  Fragment at[tile / wgmma_depth];
};

__device__ inline Weights round_weights(const Sums<tile>& weights) {
  Weights rounded;
#pragma unroll
  for (int key = 0; key < tile; key += wgmma_depth) {
    rounded.at[key / wgmma_depth] = to_halves(weights, key);
  }
  return rounded;
}

/// Starts to add a tile of values, each times its weight, to the mix.
__device__ inline void start_mixing(Sums<head_size>& mix, const Weights& weights,
                                    const Tile& values) {
  const Descriptor v(values[0]);
  pin(mix);
  begin_products();
#pragma unroll
  for (int key = 0; key < tile; key += wgmma_depth) {
    start_product(mix, weights.at[key / wgmma_depth], v.at(key, 0));
  }
  commit_products();
}

/// Waits until all but the latest `pending` groups of products are done, these sums among them.
template <int pending, int cols>
__device__ void finish(Sums<cols>& sums) {
  wait_for_products<pending>();
  pin(sums);
}
