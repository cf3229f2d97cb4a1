// From a swizzled panel to a warp's registers.
#pragma once

#include <warpcamp/steps/mma.cuh>

#include "swizzle.cuh"

/// 16 x 16 values: upper left, lower left, upper right and lower right quarter.
template <int rows>
__device__ Fragment load_fragment(Panel<rows>& panel, int first_row, int first_col) {
  const int lane = threadIdx.x % warp_size;
  return load_quarters(chunk_at(panel, first_row + lane % 16, first_col + lane / 16 * 8));
}

/// The same values, for a right-hand factor. They are asked for in another order, which puts the
/// two quarters of each mma in neighbouring registers. Otherwise they would have to be moved there.
template <int rows>
__device__ Fragment load_right_fragment(Panel<rows>& panel, int first_row, int first_col) {
  const int lane = threadIdx.x % warp_size;
  const Fragment loaded = load_quarters(
      chunk_at(panel, first_row + lane / 16 * 8 + lane % 8, first_col + lane / 8 % 2 * 8));
  return {loaded.at[0], loaded.at[2], loaded.at[1], loaded.at[3]};
}
