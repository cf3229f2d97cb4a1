// One sweep, in which a thread loads its whole strip before it computes.
#pragma once

#include "largest_change.cuh"

namespace one_sweep {

constexpr int warps = 8;
constexpr int block_size = warps * warp_size;
constexpr int strip_rows = 8;

// Left to itself, the compiler saves registers by putting some loads off until they are needed.
// Four blocks a multiprocessor leave a thread 64, which is room for the strip.
static __global__ void __launch_bounds__(block_size, 4)
    kernel(const double* __restrict__ from, double* __restrict__ to, double* largest, int rows,
           int cols) {
  // Indices are clamped into the grid, so that no load waits behind a branch.
  const int own_col = blockIdx.x * block_size + threadIdx.x;
  const int col = min(own_col, cols - 1);
  const int top = blockIdx.y * strip_rows;
  const auto row_start = [&](int row) { return from + min(max(row, 0), rows - 1) * cols; };

  double column[strip_rows + 2];
  double sides[strip_rows];
#pragma unroll
  for (int r = 0; r < strip_rows + 2; ++r) column[r] = row_start(top + r - 1)[col];
#pragma unroll
  for (int r = 0; r < strip_rows; ++r) {
    sides[r] = row_start(top + r)[max(col - 1, 0)] + row_start(top + r)[min(col + 1, cols - 1)];
  }

  double change[1] = {};
#pragma unroll
  for (int r = 0; r < strip_rows; ++r) {
    const int row = top + r;
    const bool inner = row > 0 && row < rows - 1 && col > 0 && col < cols - 1;
    const double value = inner ? 0.25 * ((column[r] + column[r + 2]) + sides[r]) : column[r + 1];
    change[0] = larger(change[0], fabs(value - column[r + 1]));
    if (row < rows && own_col < cols) to[row * cols + col] = value;
  }
  raise_largest<warps>(largest, change);
}

inline void launch(const double* from, double* to, double* largest, int rows, int cols,
                   cudaStream_t stream) {
  const dim3 blocks((cols + block_size - 1) / block_size, (rows + strip_rows - 1) / strip_rows);
  kernel<<<blocks, block_size, 0, stream>>>(from, to, largest, rows, cols);
}

}  // namespace one_sweep
