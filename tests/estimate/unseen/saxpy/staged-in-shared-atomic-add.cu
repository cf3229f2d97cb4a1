// Stages x in shared memory for no reason, and adds to y with an atomic to be safe.
#include "saxpy.hpp"

#define THREADS 1024

__global__ void saxpy_kernel(float a, const float* x, float* y, size_t n) {
  __shared__ float sx[THREADS];
  size_t i = (size_t)blockIdx.x * THREADS + threadIdx.x;
  if (i < n) sx[threadIdx.x] = x[i];
  __syncthreads();
  if (i < n) atomicAdd(&y[i], a * sx[threadIdx.x]);
}

void lab::saxpy(float a, const float* x, float* y, size_t n, Gpu& gpu) {
  size_t blocks = (n + THREADS - 1) / THREADS;
  saxpy_kernel<<<blocks, THREADS, 0, gpu.stream>>>(a, x, y, n);
}
