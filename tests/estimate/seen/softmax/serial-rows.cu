// A thread for each row runs the three loops of the CPU version, in double.
#include "softmax.hpp"

__global__ void softmax_kernel(const float* x, float* y, int rows, int cols) {
  int r = blockIdx.x * blockDim.x + threadIdx.x;
  if (r >= rows) return;
  double biggest = x[r * cols];
  for (int c = 1; c < cols; c++) {
    if (x[r * cols + c] > biggest) biggest = x[r * cols + c];
  }
  double sum = 0;
  for (int c = 0; c < cols; c++) sum += exp(x[r * cols + c] - biggest);
  for (int c = 0; c < cols; c++) y[r * cols + c] = exp(x[r * cols + c] - biggest) / sum;
}

void lab::softmax(const float* x, float* y, int rows, int cols, Gpu& gpu) {
  softmax_kernel<<<(rows + 255) / 256, 256, 0, gpu.stream>>>(x, y, rows, cols);
}
