// From a warp's registers to global memory.
#pragma once

#include <warpcamp/steps/fragments.cuh>

/// The warp rounds its sums and stores them in pairs, which may reach into a row's padding.
template <int cols>
__device__ void store_sums(const Sums<cols>& sums, const Matrix<__half>& matrix, int first_row,
                           int first_col) {
#pragma unroll
  for (int group = 0; group < sums.groups; ++group) {
#pragma unroll
    for (int i = 0; i < 4; i += 2) {
      const int row = first_row + sums.row_of(i);
      const int col = first_col + sums.col_of(group, i);
      if (row >= matrix.rows || col >= matrix.cols) continue;
      *reinterpret_cast<__half2*>(matrix.at(row, col)) =
          __floats2half2_rn(sums.at[group][i], sums.at[group][i + 1]);
    }
  }
}
