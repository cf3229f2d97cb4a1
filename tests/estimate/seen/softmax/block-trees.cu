// A block for each row: shared trees for the maximum and the sum, then divides in place.
#include <cfloat>

#include "softmax.hpp"

#define BLOCK 256

__global__ void softmax_kernel(const float* x, float* y, int cols) {
  __shared__ float data[BLOCK];
  int t = threadIdx.x;
  x += (size_t)blockIdx.x * cols;
  y += (size_t)blockIdx.x * cols;
  float biggest = -FLT_MAX;
  for (int c = t; c < cols; c += BLOCK) biggest = fmaxf(biggest, x[c]);
  data[t] = biggest;
  __syncthreads();
  for (int s = BLOCK / 2; s > 0; s /= 2) {
    if (t < s) data[t] = fmaxf(data[t], data[t + s]);
    __syncthreads();
  }
  biggest = data[0];
  __syncthreads();
  float sum = 0;
  for (int c = t; c < cols; c += BLOCK) {
    y[c] = expf(x[c] - biggest);
    sum += y[c];
  }
  data[t] = sum;
  __syncthreads();
  for (int s = BLOCK / 2; s > 0; s /= 2) {
    if (t < s) data[t] += data[t + s];
    __syncthreads();
  }
  for (int c = t; c < cols; c += BLOCK) y[c] /= data[0];
}

void lab::softmax(const float* x, float* y, int rows, int cols, Gpu& gpu) {
  softmax_kernel<<<rows, BLOCK, 0, gpu.stream>>>(x, y, cols);
}
