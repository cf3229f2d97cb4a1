// From a warp's registers to global memory, by way of shared memory and TMA.
#pragma once

#include <warpcamp/steps/tma.cuh>

#include "swizzle.cuh"

/// The warp writes 16 x 16 values to a panel.
__device__ inline void store_fragment(Panel<16>& panel, int first_col, Fragment values) {
  const int lane = threadIdx.x % warp_size;
  store_quarters(chunk_at(panel, lane % 16, first_col + lane / 16 * 8), values);
}

/// One warp's way out to global memory: it fills one panel while TMA empties the other.
struct Outbox {
  static constexpr int rows = 16;
  static constexpr int fragments = panel_cols / 16;
  Panel<rows> panels[2];

  /// Starts to store a panel's worth of fragments. `turn` alternates between even and odd.
  __device__ void send(const Fragment* values, int turn, const CUtensorMap& map, Corner to) {
    Panel<rows>& panel = panels[turn & 1];
    const bool is_sender = threadIdx.x % warp_size == 0;
    if (is_sender) wait_for_stores<1>();
    __syncwarp();
#pragma unroll
    for (int i = 0; i < fragments; ++i) store_fragment(panel, 16 * i, values[i]);
    publish_to_tma();
    __syncwarp();
    if (is_sender) store_panel(panel, map, to);
  }

  /// Rounds all the sums to half, and sends them.
  template <int cols>
  __device__ void send(const Sums<cols>& sums, const CUtensorMap& map, Corner to) {
    static_assert(cols % (2 * panel_cols) == 0, "each call must end on an odd turn");
#pragma unroll
    for (int first = 0; first < cols; first += panel_cols) {
      Fragment values[fragments];
#pragma unroll
      for (int i = 0; i < fragments; ++i) values[i] = to_halves(sums, first + 16 * i);
      send(values, first / panel_cols, map, {to.row, to.col + first, to.matrix});
    }
  }
};
