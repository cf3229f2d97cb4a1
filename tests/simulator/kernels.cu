#include "kernels.hpp"

namespace kernels {

__global__ void increment_kernel(int* y, int stride) {
  y[(blockIdx.x * blockDim.x + threadIdx.x) * stride] += 1;
}

void increment(int* y, Shape shape, int stride) {
  increment_kernel<<<shape.grid, shape.block, shape.shared_bytes, shape.stream>>>(y, stride);
}

const void* increment_function() { return reinterpret_cast<const void*>(increment_kernel); }

__global__ void stride_shared_kernel(int* y, int stride) {
  __shared__ int words[32 * 33];
  words[threadIdx.x * stride] = 1;
  __syncthreads();
  y[threadIdx.x] = words[(31 - threadIdx.x) * stride];
}

void stride_shared(int* y, int stride) { stride_shared_kernel<<<1, 32>>>(y, stride); }

__global__ void sum_neighbours_kernel(int* y) {
  __shared__ int words[128];
  for (int i = 0; i < 4; ++i) words[32 * i + threadIdx.x] = i;
  __syncthreads();
  int sum = 0;
  for (int i = 0; i < 4; ++i) sum += words[4 * threadIdx.x + i];
  y[threadIdx.x] = sum;
}

void sum_neighbours(int* y) { sum_neighbours_kernel<<<1, 32>>>(y); }

__constant__ int weight = 3;

__global__ void mix_kernel(int* y) {
  __shared__ int total;
  total = 0;
  __syncthreads();
  atomicAdd(&total, __shfl_xor_sync(~0U, weight, 1));
  __syncthreads();
  if (threadIdx.x == 0) atomicAdd(y, total);
}

void mix(int* y) { mix_kernel<<<1, 32>>>(y); }

}  // namespace kernels
