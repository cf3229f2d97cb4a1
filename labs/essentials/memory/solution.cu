#include "memory.hpp"

using warpcamp::check;

constexpr int block_size = 256;

__global__ void add_kernel(const float* a, const float* b, float* sum, size_t n) {
  const size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < n) sum[i] = a[i] + b[i];
}

void lab::memory(const float* a, const float* b, float* sum, size_t n, Gpu& gpu) {
  const size_t bytes = n * sizeof(float);
  float* device_a = nullptr;
  float* device_b = nullptr;
  float* device_sum = nullptr;
  check(cudaMalloc(&device_a, bytes));
  check(cudaMalloc(&device_b, bytes));
  check(cudaMalloc(&device_sum, bytes));

  check(cudaMemcpy(device_a, a, bytes, cudaMemcpyHostToDevice));
  check(cudaMemcpy(device_b, b, bytes, cudaMemcpyHostToDevice));

  const size_t blocks = (n + block_size - 1) / block_size;
  add_kernel<<<blocks, block_size, 0, gpu.stream>>>(device_a, device_b, device_sum, n);
  check(cudaGetLastError());

  // This copy waits for the kernel, so a fault inside the kernel is reported here.
  check(cudaMemcpy(sum, device_sum, bytes, cudaMemcpyDeviceToHost));

  check(cudaFree(device_a));
  check(cudaFree(device_b));
  check(cudaFree(device_sum));
}
