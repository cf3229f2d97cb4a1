#include <warpcamp/error.hpp>

#include "blur.hpp"

using lab::radius;
using lab::window_size;

// All threads of a warp want the same weight at the same step, which constant memory serves best.
__constant__ float window[window_size][window_size];

__device__ int nearest(int index, int length) { return min(max(index, 0), length - 1); }

__global__ void blur_kernel(const float* in, float* out, int rows, int cols) {
  const int col = blockIdx.x * blockDim.x + threadIdx.x;
  const int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (row >= rows || col >= cols) return;

  float sum = 0;
  for (int y = 0; y < window_size; ++y) {
    for (int x = 0; x < window_size; ++x) {
      const int from_row = nearest(row + y - radius, rows);
      const int from_col = nearest(col + x - radius, cols);
      sum += window[y][x] * in[from_row * cols + from_col];
    }
  }
  out[row * cols + col] = sum;
}

void lab::blur(const float* in, float* out, int rows, int cols, const float* weights, Gpu& gpu) {
  warpcamp::check(cudaMemcpyToSymbolAsync(window, weights, sizeof window, 0, cudaMemcpyHostToDevice,
                                          gpu.stream));

  const dim3 block(32, 8);  // a warp is one row of the block
  const dim3 grid((cols + block.x - 1) / block.x, (rows + block.y - 1) / block.y);
  blur_kernel<<<grid, block, 0, gpu.stream>>>(in, out, rows, cols);
}
