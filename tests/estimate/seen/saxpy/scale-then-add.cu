// One kernel scales into a temporary, a second adds, and a copy puts the result in y.
#include "saxpy.hpp"

__global__ void scale(float a, const float* x, float* out, size_t n) {
  size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = a * x[i];
}

__global__ void add(const float* y, float* out, size_t n) {
  size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] += y[i];
}

void lab::saxpy(float a, const float* x, float* y, size_t n, Gpu& gpu) {
  float* temp = gpu.scratch<float>(n);
  size_t blocks = n / 64 + 1;
  scale<<<blocks, 64>>>(a, x, temp, n);
  cudaDeviceSynchronize();
  add<<<blocks, 64>>>(y, temp, n);
  cudaDeviceSynchronize();
  cudaMemcpy(y, temp, n * sizeof(float), cudaMemcpyDeviceToDevice);
}
