// A block takes a few rows, and its warps split their length.
#pragma once

#include "group_dots.cuh"

template <int warps, int rows_per_block, int blocks_per_sm>
__global__ void __launch_bounds__(warps* warp_size, blocks_per_sm)
    gemv_kernel(const Words* __restrict__ packed, const __half* __restrict__ scales,
                const Words* __restrict__ x, float* y, int rows, int chunks) {
  const int lane = threadIdx.x % warp_size;
  const int warp = threadIdx.x / warp_size;
  const int first_row = blockIdx.x * rows_per_block;

  float sums[rows_per_block] = {};
  for (int first = warp * warp_size; first < chunks; first += warps * warp_size) {
    // mma needs every lane. Those past the end load the last chunk again, and scale it by 0.
    const int i = min(first + lane, chunks - 1);
    Words weights[rows_per_block];
    float scale[rows_per_block];
#pragma unroll
    for (int r = 0; r < rows_per_block; ++r) {
      const unsigned index = min(first_row + r, rows - 1) * chunks + i;
      weights[r] = packed[index];
      scale[r] = first + lane < chunks ? __half2float(scales[index / chunks_per_group]) : 0;
    }
    Words elements[chunk_words];
#pragma unroll
    for (int w = 0; w < chunk_words; ++w) elements[w] = x[i * chunk_words + w];
#pragma unroll
    for (int r = 0; r < rows_per_block; r += 2) {
      const float2 dots = group_dots(weights[r], weights[r + 1], elements);
      sums[r] += scale[r] * dots.x;
      sums[r + 1] += scale[r + 1] * dots.y;
    }
  }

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

template <int warps, int rows_per_block, int blocks_per_sm>
void launch_gemv(const uint32_t* packed, const __half* scales, const __half* x, float* y, int rows,
                 int cols, cudaStream_t stream) {
  gemv_kernel<warps, rows_per_block, blocks_per_sm>
      <<<1 + (rows - 1) / rows_per_block, warps * warp_size, 0, stream>>>(
          reinterpret_cast<const Words*>(packed), scales, reinterpret_cast<const Words*>(x), y,
          rows, cols / chunk_size);
}
