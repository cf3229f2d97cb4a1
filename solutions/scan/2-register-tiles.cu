// Hold the whole tile in registers, 32 elements a thread, loaded as vectors. All its loads are in
// flight together, one warp scan serves 128 elements, and the block meets at one barrier a tile.
#include "tiles.cuh"

__global__ void sum_tiles(const unsigned* __restrict__ in, unsigned* totals, size_t n) {
  Vectors vectors;
  load_tile(vectors, in, blockIdx.x, n);
  const Sums sums = sum_tile(vectors);
  if (threadIdx.x == 0) totals[blockIdx.x] = sums.tile;
}

// scanned_totals[t] is the sum of tiles 0 to t. The first tile does not read it.
__global__ void scan_tiles(const unsigned* __restrict__ in, const unsigned* scanned_totals,
                           unsigned* out, size_t n) {
  Vectors vectors;
  load_tile(vectors, in, blockIdx.x, n);
  const unsigned earlier_tiles = blockIdx.x > 0 ? scanned_totals[blockIdx.x - 1] : 0;
  scan_and_store(vectors, earlier_tiles + sum_tile(vectors).earlier_warps, out, blockIdx.x, n);
}

void lab::scan(const unsigned* in, unsigned* out, size_t n, Gpu& gpu) {
  const size_t tiles = (n + tile_size - 1) / tile_size;
  unsigned* scanned_totals = gpu.scratch<unsigned>(tiles);
  if (tiles > 1) {
    unsigned* totals = gpu.scratch<unsigned>(tiles);
    sum_tiles<<<tiles, block_size, 0, gpu.stream>>>(in, totals, n);
    scan(totals, scanned_totals, tiles, gpu);  // the same problem, tile_size times smaller
  }
  scan_tiles<<<tiles, block_size, 0, gpu.stream>>>(in, scanned_totals, out, n);
}
