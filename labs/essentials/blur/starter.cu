#include <warpcamp/error.hpp>

#include "blur.hpp"

using lab::radius;
using lab::window_size;

__global__ void blur_kernel(const float* in, float* out, int rows, int cols, const float* window) {
  // TODO: count across the blocks, in both directions. 2 lines.
  const int col = threadIdx.x;
  const int row = threadIdx.y;
  if (row >= rows || col >= cols) return;

  // TODO: this copies the pixel. Add up the window around it instead. About 8 lines.
  out[row * cols + col] = in[row * cols + col];
}

void lab::blur(const float* in, float* out, int rows, int cols, const float* weights, Gpu& gpu) {
  // TODO: when the result is right, keep the weights in constant memory instead. 3 lines.
  float* window = gpu.scratch<float>(window_size * window_size);
  const size_t bytes = window_size * window_size * sizeof(float);
  warpcamp::check(cudaMemcpyAsync(window, weights, bytes, cudaMemcpyHostToDevice, gpu.stream));

  // TODO: launch enough blocks to cover the picture. 1 line.
  const dim3 block(32, 8);
  const dim3 grid(1, 1);
  blur_kernel<<<grid, block, 0, gpu.stream>>>(in, out, rows, cols, window);
}
