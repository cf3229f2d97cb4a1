// A thread for each element, in blocks of 1,024.
#include "saxpy.hpp"

#define THREADS 1024

__global__ void saxpy_kernel(float a, const float* x, float* y, size_t n) {
  size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) {
    y[i] = a * x[i] + y[i];
  }
}

void lab::saxpy(float a, const float* x, float* y, size_t n, Gpu& gpu) {
  size_t blocks = (n + THREADS - 1) / THREADS;
  saxpy_kernel<<<blocks, THREADS, 0, gpu.stream>>>(a, x, y, n);
}
