// From global memory to swizzled panels, with cp.async.
#pragma once

#include "../tensor-cores/panel_copies.cuh"
#include "tiles.cuh"

/// The block starts to copy a tile. Zeros stand in for the tokens past the end.
template <int rows>
__device__ void copy_tile(Panels<rows>& to, const Matrix<const __half>& head, int first_token) {
#pragma unroll
  for (int panel = 0; panel < panels; ++panel) {
    copy_panel_async<block_size>(to[panel], head, first_token, panel * panel_cols);
  }
  commit_copies();
}
