// Issue four loads before adding any of them. Their trips to memory overlap, which counts most on a
// small input, where the whole kernel lasts only a few such trips.
#include <warpcamp/error.hpp>

#include "reduce.hpp"

constexpr int warp_size = 32;
constexpr unsigned all_lanes = 0xffffffff;
constexpr int block_size = 256;
constexpr int warps = block_size / warp_size;
constexpr int blocks_per_sm = 8;
constexpr int batch = 4;  // vectors that a thread loads at once
constexpr int tile_vectors = batch * block_size;
constexpr int tile_size = 4 * tile_vectors;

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

__device__ float vector_sum(float4 v) { return (v.x + v.y) + (v.z + v.w); }

// This thread's part of one tile. All the loads are issued before the first is needed.
__device__ float tile_sum(const float4* x4, size_t vectors, size_t tile) {
  float4 loaded[batch];
#pragma unroll
  for (int b = 0; b < batch; ++b) {
    const size_t i = tile * tile_vectors + threadIdx.x + b * block_size;
    loaded[b] = i < vectors ? x4[i] : float4{};
  }
  float value = 0;
#pragma unroll
  for (const float4& vector : loaded) value += vector_sum(vector);
  return value;
}

__global__ void reduce_kernel(const float* __restrict__ x, float* sum, size_t n) {
  // A float4 must start on a 16-byte boundary, as every pointer from cudaMalloc does.
  const auto* x4 = reinterpret_cast<const float4*>(x);
  float value = 0;
  for (size_t tile = blockIdx.x; tile * tile_size < n; tile += gridDim.x) {
    value += tile_sum(x4, n / 4, tile);
  }

  // Up to three elements come after the last whole vector.
  if (blockIdx.x == 0 && threadIdx.x < n % 4) value += x[n / 4 * 4 + threadIdx.x];

  value = block_sum(value);
  if (threadIdx.x == 0) atomicAdd(sum, value);
}

void lab::reduce(const float* x, float* sum, size_t n, Gpu& gpu) {
  const size_t wanted = (n + tile_size - 1) / tile_size;
  const size_t limit = gpu.sm_count * blocks_per_sm;
  const size_t blocks = wanted < limit ? wanted : limit;
  warpcamp::check(cudaMemsetAsync(sum, 0, sizeof(float), gpu.stream));
  reduce_kernel<<<blocks, block_size, 0, gpu.stream>>>(x, sum, n);
}
