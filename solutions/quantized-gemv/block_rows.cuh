// Joins the sums of warps that have split the same rows between them.
#pragma once

#include "warp_sum.cuh"

// All threads of the block must call this, once, with their part of each row's sum.
template <int warps, int rows_per_block>
__device__ void store_row_sums(const float (&sums)[rows_per_block], float* y, int first_row,
                               int rows) {
  const int lane = threadIdx.x % warp_size;
  const int warp = threadIdx.x / warp_size;
  __shared__ float of_warps[warps][rows_per_block];
#pragma unroll
  for (int r = 0; r < rows_per_block; ++r) {
    const float sum = warp_sum(sums[r]);
    if (lane == 0) of_warps[warp][r] = sum;
  }
  __syncthreads();
  if (const int row = first_row + threadIdx.x; threadIdx.x < rows_per_block && row < rows) {
    float sum = 0;
    for (const auto& of_warp : of_warps) sum += of_warp[threadIdx.x];
    y[row] = sum;
  }
}
