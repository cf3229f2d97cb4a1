// A warp for each row reads it three times, and combines with shuffles.
#include <cfloat>

#include "softmax.hpp"

__global__ void softmax_kernel(const float* x, float* y, int rows, int cols) {
  int row = blockIdx.x * 4 + threadIdx.x / 32;
  int lane = threadIdx.x % 32;
  if (row >= rows) return;
  x += (size_t)row * cols;
  y += (size_t)row * cols;
  float biggest = -FLT_MAX;
  for (int c = lane; c < cols; c += 32) biggest = fmaxf(biggest, x[c]);
  for (int d = 16; d > 0; d /= 2) biggest = fmaxf(biggest, __shfl_xor_sync(~0u, biggest, d));
  float sum = 0;
  for (int c = lane; c < cols; c += 32) sum += __expf(x[c] - biggest);
  for (int d = 16; d > 0; d /= 2) sum += __shfl_xor_sync(~0u, sum, d);
  for (int c = lane; c < cols; c += 32) y[c] = __expf(x[c] - biggest) / sum;
}

void lab::softmax(const float* x, float* y, int rows, int cols, Gpu& gpu) {
  softmax_kernel<<<(rows + 3) / 4, 128, 0, gpu.stream>>>(x, y, rows, cols);
}
