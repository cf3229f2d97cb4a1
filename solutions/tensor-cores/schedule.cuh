// Which tiles of c a block takes, if it stays for many.
#pragma once

#include <warpcamp/steps/tile_bands.cuh>

#include "tiling.cuh"

/// The tiles of c, and the steps along k that each of them takes.
template <class Tiling>
struct Schedule {
  int down;
  int across;
  int steps;

  Schedule(int m, int n, int k)
      : down(tiles_in(m, Tiling::rows)),
        across(tiles_in(n, Tiling::cols)),
        steps(tiles_in(k, panel_cols)) {}

  __host__ __device__ int tiles() const { return down * across; }

  /// As few as can finish in the least number of rounds. More would end no sooner.
  int blocks(int sm_count) const { return tiles_in(tiles(), tiles_in(tiles(), sm_count)); }

  __device__ Corner corner(int tile) const {
    return corner_in_bands<Tiling::rows, Tiling::cols>(tile, down, across);
  }
};

/// The producer of a block that stays for many tiles.
template <class Ring, class Tiling>
__device__ void produce(Ring& ring, const Maps& maps, Schedule<Tiling> schedule) {
  unsigned step = 0;
  for (int tile = blockIdx.x; tile < schedule.tiles(); tile += gridDim.x) {
    const Corner corner = schedule.corner(tile);
    for (int i = 0; i < schedule.steps; ++i) ring.fetch(step++, maps, corner, i * panel_cols);
  }
}
