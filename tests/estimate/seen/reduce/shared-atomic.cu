// Every thread adds its element to a shared total, which one thread adds to the sum.
#include "reduce.hpp"

__global__ void reduce_kernel(const float* x, float* sum, size_t n) {
  __shared__ float total;
  if (threadIdx.x == 0) total = 0;
  __syncthreads();
  size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) atomicAdd(&total, x[i]);
  __syncthreads();
  if (threadIdx.x == 0) atomicAdd(sum, total);
}

void lab::reduce(const float* x, float* sum, size_t n, Gpu& gpu) {
  cudaMemsetAsync(sum, 0, sizeof(float), gpu.stream);
  reduce_kernel<<<(n + 255) / 256, 256, 0, gpu.stream>>>(x, sum, n);
}
