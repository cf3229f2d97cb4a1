// A block takes a group of rows, and each of its threads the same eight columns of them all.
#pragma once

#include <algorithm>

#include "eights.cuh"
#include "generate.hpp"
#include "launch_sizes.cuh"

namespace {

constexpr int group_rows = 8;

// Whole warps that cover a row, or else the largest block, which then takes several turns.
int threads_for(lab::Matrix matrix) {
  return std::min(divide_up(matrix.cols, 8 * warp_size) * warp_size, block_size);
}

// A thread's weights for one turn. All are asked for before any is used.
struct Tile {
  // Past the matrix's end, the last row stands in.
  __device__ void load(lab::Matrix matrix, auto row_of, int col) {
    const __nv_bfloat16* first = matrix.data + size_t{1} * row_of(0) * matrix.cols + col;
#pragma unroll
    for (int i = 0; i < group_rows; ++i) {
      const unsigned below = min(row_of(i), matrix.rows - 1) - row_of(0);
      of_rows[i] = EightWeights::at(first + below * matrix.cols);
    }
  }

  __device__ void add_products(const EightFloats& x, float* sums) const {
#pragma unroll
    for (int i = 0; i < group_rows * 8; ++i) sums[i / 8] += of_rows[i / 8][i % 8] * x[i % 8];
  }

  EightWeights of_rows[group_rows];
};

// All threads of the block must call this, once. Thread i, below `count`, gets the total of
// sums[i].
template <int count>
__device__ float block_sums(const float (&sums)[count]) {
  __shared__ float of_warps[block_size / warp_size][count];
#pragma unroll
  for (int i = 0; i < count; ++i) {
    const float sum = warp_sum(sums[i]);
    if (threadIdx.x % warp_size == 0) of_warps[threadIdx.x / warp_size][i] = sum;
  }
  __syncthreads();
  float total = 0;
  if (threadIdx.x >= count) return total;
  for (int warp = 0; warp < blockDim.x / warp_size; ++warp) total += of_warps[warp][threadIdx.x];
  return total;
}

}  // namespace
