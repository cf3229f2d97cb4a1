// The lab again in managed memory, which the host and the device can both use.
#include <algorithm>

#include "memory.hpp"

using warpcamp::check;

constexpr int block_size = 256;

__global__ void add_kernel(const float* a, const float* b, float* sum, size_t n) {
  const size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < n) sum[i] = a[i] + b[i];
}

void lab::memory(const float* a, const float* b, float* sum, size_t n, Gpu& gpu) {
  float* arrays = nullptr;
  check(cudaMallocManaged(&arrays, 3 * n * sizeof(float)));
  float* managed_a = arrays;
  float* managed_b = arrays + n;
  float* managed_sum = arrays + 2 * n;

  std::copy_n(a, n, managed_a);
  std::copy_n(b, n, managed_b);

  const size_t blocks = (n + block_size - 1) / block_size;
  add_kernel<<<blocks, block_size, 0, gpu.stream>>>(managed_a, managed_b, managed_sum, n);
  check(cudaGetLastError());

  // There is no cudaMemcpy to wait for the kernel, and std::copy_n knows nothing of it.
  check(cudaStreamSynchronize(gpu.stream));
  std::copy_n(managed_sum, n, sum);

  check(cudaFree(arrays));
}
