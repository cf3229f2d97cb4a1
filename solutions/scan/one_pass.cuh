// The rest of a tile's work, once it is loaded.
#pragma once

#include "look_back.cuh"
#include "tiles.cuh"

// All threads of the block must call this, once.
__device__ void scan_after_earlier_tiles(const Vectors& vectors, auto* slots, unsigned* out,
                                         int tile, size_t n) {
  __shared__ unsigned earlier_tiles;
  const Sums sums = sum_tile(vectors);
  if (warp_id() == 0) {
    const unsigned sum = look_back(slots, tile, sums.tile);
    if (lane_id() == 0) earlier_tiles = sum;
  }
  __syncthreads();
  scan_and_store(vectors, earlier_tiles + sums.earlier_warps, out, tile, n);
}
