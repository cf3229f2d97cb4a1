// The second product sums down the columns of the values, so it needs their transpose.
#pragma once

#include "../tensor-cores/load_fragments.cuh"

/// The transpose of 16 x 16 values: each quarter is transposed, and two of them change places.
template <int rows>
__device__ Fragment load_transposed(Panel<rows>& panel, int first_row, int first_col) {
  const int lane = threadIdx.x % warp_size;
  const Fragment loaded =
      load_quarters_transposed(chunk_at(panel, first_row + lane % 16, first_col + lane / 16 * 8));
  return {loaded.at[0], loaded.at[2], loaded.at[1], loaded.at[3]};
}
