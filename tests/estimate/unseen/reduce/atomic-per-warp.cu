// One element for each thread, a shuffle sum in each warp, and one global atomic for each warp.
#include "reduce.hpp"

__global__ void reduce_kernel(const float* x, float* sum, size_t n) {
  size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
  float v = 0;
  if (i < n) v = x[i];
  for (int offset = 16; offset > 0; offset >>= 1) {
    v += __shfl_down_sync(0xffffffff, v, offset);
  }
  if ((threadIdx.x & 31) == 0) atomicAdd(sum, v);
}

void lab::reduce(const float* x, float* sum, size_t n, Gpu& gpu) {
  cudaMemsetAsync(sum, 0, sizeof(float), gpu.stream);
  reduce_kernel<<<(n + 255) / 256, 256, 0, gpu.stream>>>(x, sum, n);
}
