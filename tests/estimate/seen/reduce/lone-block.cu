// One block of 1,024 threads does it all, so that no atomics are needed.
#include "reduce.hpp"

__global__ void reduce_kernel(const float* x, float* sum, size_t n) {
  __shared__ float partial[1024];
  float value = 0;
  for (size_t i = threadIdx.x; i < n; i += 1024) value += x[i];
  partial[threadIdx.x] = value;
  __syncthreads();
  if (threadIdx.x == 0) {
    float total = 0;
    for (int i = 0; i < 1024; i++) total += partial[i];
    *sum = total;
  }
}

void lab::reduce(const float* x, float* sum, size_t n, Gpu& gpu) {
  reduce_kernel<<<1, 1024, 0, gpu.stream>>>(x, sum, n);
}
