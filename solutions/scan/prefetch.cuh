// Starts moving a tile from DRAM into L2, one 128-byte line a thread, and does not wait for it.
#pragma once

#include "tiles.cuh"

inline __device__ void prefetch_tile(const unsigned* in, size_t tile, size_t n) {
  constexpr int line_size = 128 / sizeof(unsigned);
  static_assert(tile_size == block_size * line_size);
  const size_t i = tile * tile_size + threadIdx.x * line_size;
  if (i < n) asm volatile("prefetch.L2 [%0];" : : "l"(in + i));
}
