// Copies the input, then adds its upper half onto its lower half, a launch at a time.
#include "reduce.hpp"

__global__ void fold(float* data, size_t half, size_t n) {
  size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
  if (i + half < n) data[i] += data[i + half];
}

void lab::reduce(const float* x, float* sum, size_t n, Gpu& gpu) {
  float* data = gpu.scratch<float>(n);
  cudaMemcpy(data, x, n * sizeof(float), cudaMemcpyDeviceToDevice);
  while (n > 1) {
    size_t half = (n + 1) / 2;
    fold<<<(half + 255) / 256, 256>>>(data, half, n);
    cudaDeviceSynchronize();
    n = half;
  }
  cudaMemcpy(sum, data, sizeof(float), cudaMemcpyDeviceToDevice);
}
