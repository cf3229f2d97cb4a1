// A grid-stride loop, shuffles, and an atomic for each warp.
#include "reduce.hpp"

__global__ void reduce_kernel(const float* x, float* sum, size_t n) {
  float value = 0;
  size_t stride = (size_t)gridDim.x * blockDim.x;
  for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += stride) value += x[i];
  for (int offset = 16; offset > 0; offset /= 2) {
    value += __shfl_down_sync(0xffffffff, value, offset);
  }
  if (threadIdx.x % 32 == 0) atomicAdd(sum, value);
}

void lab::reduce(const float* x, float* sum, size_t n, Gpu& gpu) {
  size_t blocks = (n + 255) / 256;
  if (blocks > 1024) blocks = 1024;
  cudaMemsetAsync(sum, 0, sizeof(float), gpu.stream);
  reduce_kernel<<<blocks, 256, 0, gpu.stream>>>(x, sum, n);
}
