#include "saxpy.hpp"

constexpr int block_size = 256;

__global__ void saxpy_kernel(float a, const float* x, float* y, size_t n) {
  const size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  // TODO: update every element below n exactly once, and nothing past it. About 3 lines.
  y[i] = a * x[i] + y[i];
}

void lab::saxpy(float a, const float* x, float* y, size_t n, Gpu& gpu) {
  // TODO: one block keeps one multiprocessor busy. Launch enough for the whole GPU. 1 or 2 lines.
  const size_t blocks = 1;
  saxpy_kernel<<<blocks, block_size, 0, gpu.stream>>>(a, x, y, n);
}
