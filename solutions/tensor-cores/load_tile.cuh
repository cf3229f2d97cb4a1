// From global memory to a swizzled panel, through registers.
#pragma once

#include "swizzle.cuh"

/// Eight neighbouring threads take a row. Zeros stand in for whatever lies outside the matrix.
template <int block_size, int rows>
__device__ void load_tile(Panel<rows>& to, Matrix<const __half> from, int first_row,
                          int first_col) {
  constexpr int chunks_per_row = panel_cols / chunk_cols;
  const int col = threadIdx.x % chunks_per_row * chunk_cols;
#pragma unroll
  for (int pass = 0; pass < rows; pass += block_size / chunks_per_row) {
    const int row = pass + threadIdx.x / chunks_per_row;
    uint4 chunk = {};
    if (first_row + row < from.rows && first_col + col < from.cols)
      chunk = *reinterpret_cast<const uint4*>(from.at(first_row + row, first_col + col));
    *reinterpret_cast<uint4*>(chunk_at(to, row, col)) = chunk;
  }
}
