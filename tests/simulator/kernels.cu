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

template <bool together>
__global__ void load_four_kernel(int* y) {
  int values[4];
  for (int i = 0; i < 4; ++i) {
    values[i] = y[32 * i + threadIdx.x];
    if (!together) y[128 + 32 * i + threadIdx.x] = values[i];
  }
  for (int i = 0; together && i < 4; ++i) y[128 + 32 * i + threadIdx.x] = values[i];
}

void load_four(int* y, bool together) {
  (together ? load_four_kernel<true> : load_four_kernel<false>)<<<1, 32>>>(y);
}

__device__ float twice(float value) {
  asm volatile("add.f32 %0, %0, %0;" : "+f"(value));
  return value;
}

__global__ void copy_kernel(int* y) {
  __shared__ int4 tile[32];
  asm volatile("prefetch.global.L2 [%0];" : : "l"(y));
  asm volatile("cp.async.ca.shared.global [%0], [%1], 16;"
               :
               : "l"(__cvta_generic_to_shared(&tile[threadIdx.x])), "l"(y + 4 * threadIdx.x)
               : "memory");
  const float early = twice(1);
  asm volatile("cp.async.wait_all;" : : : "memory");
  y[128 + threadIdx.x] = tile[threadIdx.x].x + __float_as_int(twice(twice(twice(early))));
}

void copy_asynchronously(int* y) { copy_kernel<<<1, 32>>>(y); }

__global__ void calculate_kernel(int* y) {
  const auto x = static_cast<float>(y[threadIdx.x] + 1);
  __syncthreads();
  y[threadIdx.x] = __ballot_sync(~0U, fmaf(x, rsqrtf(x), 3 / x) > 1);
}

void calculate(int* y) { calculate_kernel<<<1, 32>>>(y); }

__global__ void store_apart_kernel(int* y, int stride) { y[blockIdx.x * stride + threadIdx.x] = 1; }

void store_apart(int* y, int stride) { store_apart_kernel<<<4, 32>>>(y, stride); }

}  // namespace kernels
