// Two sets of partial sums: the tensor cores fill one while the other is promoted.
#pragma once

#include "scaled_ring.cuh"

template <class Tiling>
struct Overlapped {
  using Tile = Sums<Tiling::cols>;
  ScaledRing<Tiling>& ring;
  int warp;
  Tile even = {};
  Tile odd = {};

  __device__ void add_steps(Tile& sums, unsigned step, unsigned end) {
    pin(sums);
    start(step, even);
    for (; step + 2 < end; step += 2) {
      start(step + 1, odd);
      finish<1>(step, even, sums);
      start(step + 2, even);
      finish<1>(step + 1, odd, sums);
    }
    if (step + 1 < end) {
      start(step + 1, odd);
      finish<1>(step, even, sums);
      finish<0>(step + 1, odd, sums);
    } else {
      finish<0>(step, even, sums);
    }
  }

  __device__ void start(unsigned step, Tile& partial) {
    ring.wait_for_data(step);
    ring.start(step, partial, warp);
  }

  /// `running` is how many later steps have been started.
  template <int running>
  __device__ void finish(unsigned step, Tile& partial, Tile& sums) {
    const RowScales scales = ring.scales(step, warp);
    wait_for_products<running>();
    pin(partial);
    ring.release(step);
    promote(sums, partial, scales);
    pin(sums);  // or the promotion might sink below the next product into `partial`
  }
};
