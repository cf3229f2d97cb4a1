// From global memory to a swizzled panel, with cp.async.
#pragma once

#include <warpcamp/steps/chunk_copies.cuh>

#include "swizzle.cuh"

/// The block starts to fill a panel, with zeros for whatever lies outside the matrix.
template <int block_size, int rows>
__device__ void copy_panel_async(Panel<rows>& panel, const Matrix<const __half>& matrix,
                                 int first_row, int first_col) {
  constexpr int chunks_per_row = panel_cols / chunk_cols;
  const int col = threadIdx.x % chunks_per_row * chunk_cols;
  const int top = threadIdx.x / chunks_per_row;
  constexpr int rows_per_pass = block_size / chunks_per_row;
  static_assert(rows_per_pass % 8 == 0, "a thread's rows must all be swizzled alike");
  // Few panels lie on an edge, and its tests cost more instructions than the copies.
  if (first_row + rows <= matrix.rows && first_col + panel_cols <= matrix.cols) {
    const __half* from = matrix.at(first_row + top, first_col + col);
#pragma unroll
    for (int pass = 0; pass < rows; pass += rows_per_pass) {
      copy_chunk_async(chunk_at(panel, top, col) + pass * panel_cols, from + pass * matrix.pitch,
                       chunk_cols * sizeof(__half));
    }
    return;
  }
  const int values = max(0, min(matrix.cols - first_col - col, chunk_cols));
  for (int row = top; row < rows; row += rows_per_pass) {
    const bool inside = values > 0 && first_row + row < matrix.rows;
    copy_chunk_async(chunk_at(panel, row, col),
                     inside ? matrix.at(first_row + row, first_col + col) : matrix.data,
                     inside ? values * sizeof(__half) : 0);
  }
}
