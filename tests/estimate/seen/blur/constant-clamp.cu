// A thread for each pixel, with clamped reads and the weights in constant memory.
#include "blur.hpp"

__constant__ float window[25];

__global__ void blur_kernel(const float* in, float* out, int rows, int cols) {
  int col = blockIdx.x * blockDim.x + threadIdx.x;
  int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (row >= rows || col >= cols) return;
  float sum = 0;
  for (int y = -2; y <= 2; y++) {
    for (int x = -2; x <= 2; x++) {
      int r = min(max(row + y, 0), rows - 1);
      int c = min(max(col + x, 0), cols - 1);
      sum += window[(y + 2) * 5 + x + 2] * in[r * cols + c];
    }
  }
  out[row * cols + col] = sum;
}

void lab::blur(const float* in, float* out, int rows, int cols, const float* weights, Gpu& gpu) {
  cudaMemcpyToSymbol(window, weights, 25 * sizeof(float));
  dim3 grid((cols + 15) / 16, (rows + 15) / 16);
  blur_kernel<<<grid, dim3(16, 16), 0, gpu.stream>>>(in, out, rows, cols);
}
