// What the rungs for sm_90a have in common: their tiles, the order of the work, and the two
// products.
#pragma once

#include <algorithm>

#include <warpcamp/steps/tma.cuh>
#include <warpcamp/steps/wgmma.cuh>

#include "../tensor-cores/outbox.cuh"
#include "../tensor-cores/queue.cuh"
#include "attention.hpp"
#include "online_softmax.cuh"

constexpr int tile = 128;  // queries for a block, and keys for a step
constexpr int panels = head_size / panel_cols;
constexpr int stages = 2;
constexpr int consumer_warps = tile / Outbox::rows;

// Two warpgroups of consumers, and one whose first thread is the producer. It leaves them most of
// its registers.
constexpr int block_size = consumer_warps * warp_size + warpgroup_size;
constexpr int producer_thread = consumer_warps * warp_size;
constexpr int producer_registers = 40;
constexpr int consumer_registers = 232;

using Tile = Panel<tile>[panels];

struct Maps {
  CUtensorMap q, k, v, out;
};

inline Maps make_maps(const __half* q, const __half* k, const __half* v, const __half* out,
                      int heads, int tokens) {
  const auto map = [&](const __half* data, int panel_rows) {
    return make_map(Matrix<const __half>{data, tokens, head_size, head_size}, panel_rows, heads);
  };
  return {map(q, tile), map(k, tile), map(v, tile), map(out, Outbox::rows)};
}

/// One tile of one head's queries. It sees the tiles of keys from 0 to its own, the diagonal.
struct Job {
  int head;
  int diagonal;
};

/// Jobs come in bands of heads, few enough for their keys and values to stay in L2. Within a band
/// the longest come first, which leaves short ones to fill the gaps at the end.
struct Schedule {
  static constexpr int band_tiles = 256;  // 16 MB of keys and values
  int heads;
  int tiles;
  int band = std::max(band_tiles / tiles, 8);

  __host__ __device__ int jobs() const { return heads * tiles; }

  __device__ Job job(int number) const {
    const int first_head = number / (band * tiles) * band;
    const int width = min(band, heads - first_head);
    const int place = number % (band * tiles);
    return {first_head + place % width, tiles - 1 - place / width};
  }
};

/// Starts to load one of a head's tiles into a ring, as soon as there is room.
template <int depth>
__device__ void fetch(Tile (&ring)[depth], Queue<depth>& queue, unsigned step,
                      const CUtensorMap& map, int head, int index) {
  queue.wait_for_room(step);
  Barrier& full = queue.expect(step, sizeof(Tile));
#pragma unroll
  for (int panel = 0; panel < panels; ++panel) {
    load_panel(ring[step % depth][panel], map, {index * tile, panel * panel_cols, head}, full);
  }
}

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
