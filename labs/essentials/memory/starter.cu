#include "memory.hpp"

using warpcamp::check;

constexpr int block_size = 256;

__global__ void add_kernel(const float* a, const float* b, float* sum, size_t n) {
  const size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < n) sum[i] = a[i] + b[i];
}

void lab::memory(const float* a, const float* b, float* sum, size_t n, Gpu& gpu) {
  // TODO: a, b and sum are in host memory. Allocate three arrays on the device, and copy the inputs
  // there. About 9 lines.

  const size_t blocks = (n + block_size - 1) / block_size;
  add_kernel<<<blocks, block_size, 0, gpu.stream>>>(a, b, sum, n);

  // TODO: check the launch, copy the result back, and free the arrays. About 5 lines.
}
