#include "saxpy.hpp"

constexpr int block_size = 256;
constexpr int blocks_per_sm = 8;  // 2,048 threads, as many as any multiprocessor holds

// The grid steps through the arrays as one, so neighbouring threads touch neighbouring elements.
__global__ void saxpy_kernel(float a, const float* x, float* y, size_t n) {
  const size_t stride = size_t{gridDim.x} * blockDim.x;
  for (size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x; i < n; i += stride) {
    y[i] = a * x[i] + y[i];
  }
}

void lab::saxpy(float a, const float* x, float* y, size_t n, Gpu& gpu) {
  const int blocks = gpu.sm_count * blocks_per_sm;
  saxpy_kernel<<<blocks, block_size, 0, gpu.stream>>>(a, x, y, n);
}
