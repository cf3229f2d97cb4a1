// Give each thread a strip of pixels, one above another. Their windows overlap, so a row of five
// that is loaded once serves up to five sums: 60 loads for 8 pixels, in place of 200.
#include <warpcamp/error.hpp>

#include "blur.hpp"

using lab::radius;
using lab::window_size;

constexpr int strip_rows = 8;

__constant__ float window[window_size][window_size];

__device__ int nearest(int index, int length) { return min(max(index, 0), length - 1); }

__global__ void blur_kernel(const float* in, float* out, int rows, int cols) {
  const int col = blockIdx.x * blockDim.x + threadIdx.x;
  const int top = (blockIdx.y * blockDim.y + threadIdx.y) * strip_rows;
  if (top >= rows || col >= cols) return;

  // Once the loops are unrolled every subscript is a constant, so this array lives in registers.
  float sums[strip_rows] = {};
#pragma unroll
  for (int line = 0; line < strip_rows + 2 * radius; ++line) {
    const float* from = in + nearest(top + line - radius, rows) * cols;
#pragma unroll
    for (int x = 0; x < window_size; ++x) {
      const float pixel = from[nearest(col + x - radius, cols)];
#pragma unroll
      for (int y = 0; y < window_size; ++y) {
        if (line >= y && line - y < strip_rows) sums[line - y] += window[y][x] * pixel;
      }
    }
  }
#pragma unroll
  for (int i = 0; i < strip_rows; ++i) {
    if (top + i < rows) out[(top + i) * cols + col] = sums[i];
  }
}

void lab::blur(const float* in, float* out, int rows, int cols, const float* weights, Gpu& gpu) {
  warpcamp::check(cudaMemcpyToSymbolAsync(window, weights, sizeof window, 0, cudaMemcpyHostToDevice,
                                          gpu.stream));

  const dim3 block(32, 8);
  const dim3 grid((cols - 1) / block.x + 1, (rows - 1) / (block.y * strip_rows) + 1);
  blur_kernel<<<grid, block, 0, gpu.stream>>>(in, out, rows, cols);
}
