#include <warpcamp/error.hpp>

#include "reduce.hpp"

constexpr int warp_size = 32;
constexpr unsigned all_lanes = 0xffffffff;
constexpr int block_size = 256;
constexpr int warps = block_size / warp_size;
constexpr int blocks_per_sm = 8;
constexpr int min_per_block = 8 * block_size;

// All 32 lanes must call this. Lane 0 gets the sum.
__device__ float warp_sum(float value) {
  for (int distance = warp_size / 2; distance > 0; distance /= 2) {
    value += __shfl_down_sync(all_lanes, value, distance);
  }
  return value;
}

// All threads of the block must call this, once. Thread 0 gets the sum.
__device__ float block_sum(float value) {
  __shared__ float warp_sums[warps];
  value = warp_sum(value);
  if (threadIdx.x % warp_size == 0) warp_sums[threadIdx.x / warp_size] = value;
  __syncthreads();
  if (threadIdx.x < warp_size) value = warp_sum(threadIdx.x < warps ? warp_sums[threadIdx.x] : 0);
  return value;
}

__global__ void reduce_kernel(const float* x, float* sum, size_t n) {
  float value = 0;
  const size_t stride = size_t{gridDim.x} * blockDim.x;
  for (size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x; i < n; i += stride) value += x[i];

  value = block_sum(value);
  if (threadIdx.x == 0) atomicAdd(sum, value);
}

void lab::reduce(const float* x, float* sum, size_t n, Gpu& gpu) {
  const size_t wanted = (n + min_per_block - 1) / min_per_block;
  const size_t limit = gpu.sm_count * blocks_per_sm;
  const size_t blocks = wanted < limit ? wanted : limit;
  warpcamp::check(cudaMemsetAsync(sum, 0, sizeof(float), gpu.stream));
  reduce_kernel<<<blocks, block_size, 0, gpu.stream>>>(x, sum, n);
}
