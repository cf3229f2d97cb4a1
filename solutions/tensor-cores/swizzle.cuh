// Where a chunk lies in a panel.
#pragma once

#include <warpcamp/steps/half_matrix.cuh>

/// Chunk c of row r is kept in place c ^ (r % 8), so the same chunk of eight rows covers all the
/// banks. `col` is the chunk's first column.
template <int rows>
__device__ __half* chunk_at(Panel<rows>& panel, int row, int col) {
  return &panel.values[row][((col / chunk_cols) ^ (row % 8)) * chunk_cols];
}
