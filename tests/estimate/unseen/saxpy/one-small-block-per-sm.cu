// A grid-stride loop, launched with one block of 128 threads for each multiprocessor.
#include "saxpy.hpp"

__global__ void saxpy_kernel(float a, const float* x, float* y, size_t n) {
  size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
  size_t stride = (size_t)gridDim.x * blockDim.x;
  while (i < n) {
    y[i] = a * x[i] + y[i];
    i += stride;
  }
}

void lab::saxpy(float a, const float* x, float* y, size_t n, Gpu& gpu) {
  // Every multiprocessor gets a block, so the whole GPU is busy.
  saxpy_kernel<<<gpu.sm_count, 128, 0, gpu.stream>>>(a, x, y, n);
}
