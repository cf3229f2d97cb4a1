// Splits the array evenly among 64 x 128 threads, as one would among CPU threads.
#include "saxpy.hpp"

__global__ void saxpy_kernel(float a, const float* x, float* y, size_t n) {
  size_t threads = gridDim.x * blockDim.x;
  size_t id = blockIdx.x * blockDim.x + threadIdx.x;
  size_t slice = (n + threads - 1) / threads;
  size_t start = id * slice;
  size_t end = start + slice;
  if (end > n) end = n;
  for (size_t i = start; i < end; i++) y[i] = a * x[i] + y[i];
}

void lab::saxpy(float a, const float* x, float* y, size_t n, Gpu& gpu) {
  saxpy_kernel<<<64, 128, 0, gpu.stream>>>(a, x, y, n);
}
