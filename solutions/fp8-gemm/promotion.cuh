// A group's way from shared memory, through the tensor cores and its scales, to c.
#pragma once

#include <warpcamp/steps/wgmma.cuh>

#include "../tensor-cores/outbox.cuh"
#include "steps/fp8_as_halves.cuh"

/// TMA brings only as many rows as a has. The whole block clears the others, and then synchronises.
template <int rows, int stages>
__device__ void clear_spare_rows(Panel<rows> (&panels)[stages], int first) {
  constexpr int row_chunks = panel_cols / chunk_cols;
  if (first == rows) return;
  for (int i = first * row_chunks + threadIdx.x; i < rows * row_chunks; i += blockDim.x) {
    for (Panel<rows>& panel : panels) reinterpret_cast<uint4*>(&panel)[i] = {};
  }
  publish_to_tma();
}

/// Starts one group's products, which replace `partial`. They take the warpgroup's 64 rows of a,
/// and those of b from `first_col` on.
template <int cols>
__device__ void start_group(Sums<cols>& partial, Descriptor a, Descriptor b, int warp,
                            int first_col = 0) {
  begin_products();
#pragma unroll
  for (int depth = 0; depth < panel_cols; depth += wgmma_depth) {
    start_fp8_product(partial, a.at(warp / 4 * warpgroup_rows, depth), b.at(first_col, depth),
                      depth > 0);
  }
  commit_products();
}

/// For each of a lane's two rows, a's scale times b's.
struct RowScales {
  float upper;
  float lower;
};

/// Adds a group's sums, scaled, to the totals from `first_col` on.
template <int all_cols, int cols>
__device__ void promote(Sums<all_cols>& sums, const Sums<cols>& partial, RowScales scales,
                        int first_col = 0) {
#pragma unroll
  for (int i = 0; i < 4 * partial.groups; ++i) {
    const float scale = i % 4 < 2 ? scales.upper : scales.lower;
    sums.at[first_col / 8 + i / 4][i % 4] += scale * partial.at[i / 4][i % 4];
  }
}

/// Rounds a warp's sums to bf16, and sends them. `turn` counts the panels that it has ever sent.
template <int cols>
__device__ void send_as_bf16(const Sums<cols>& sums, Outbox& outbox, int& turn,
                             const CUtensorMap& map, Corner to) {
#pragma unroll
  for (int first = 0; first < cols; first += panel_cols) {
    Fragment values[Outbox::fragments];
#pragma unroll
    for (int i = 0; i < Outbox::fragments; ++i) values[i] = to_bf16(sums, first + 16 * i);
    outbox.send(values, turn++, map, {to.row, to.col + first});
  }
}
