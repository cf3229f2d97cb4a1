// The sums of dq, kept row by row.
#pragma once

#include "ledger.cuh"

/// Warp w has the 16 queries from w % 4 * 16, and the columns of panel w / 4.
__device__ inline void add_to_sums(float* sums, const Sums<panel_cols>& dq, int warp) {
  float* corner = sums + warp % 4 * 16 * head_size + warp / 4 * panel_cols;
#pragma unroll
  for (int group = 0; group < dq.groups; ++group) {
#pragma unroll
    for (int i = 0; i < 4; ++i) {
      atomicAdd(corner + dq.row_of(i) * head_size + dq.col_of(group, i), dq.at[group][i]);
    }
  }
}

/// The block scales and rounds one tile.
__global__ void __launch_bounds__(block_size) finish_kernel(Arrays arrays, Ledger ledger) {
  const int first_query = blockIdx.x * query_tile;
  const auto* from = reinterpret_cast<const float2*>(ledger.sums_of(blockIdx.y, first_query));
  auto* to = reinterpret_cast<__half2*>(arrays.head_of(arrays.dq, blockIdx.y).at(first_query, 0));
  const int rows = min(query_tile, arrays.tokens - first_query);
  for (int i = threadIdx.x; i < rows * head_size / 2; i += block_size) {
    const float2 sum = from[i];
    to[i] = __floats2half2_rn(sum.x * lab::score_scale, sum.y * lab::score_scale);
  }
}

inline void finish_dq(const Arrays& arrays, const Ledger& ledger, int heads, Gpu& gpu) {
  finish_kernel<<<dim3(ledger.tiles, heads), block_size, 0, gpu.stream>>>(arrays, ledger);
}
