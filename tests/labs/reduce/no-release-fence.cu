// expect on sim: race "__threadfence()"
// expect on gpu: nothing
// A last-block reduction with no fence between the partial sum and the ticket.
#include "reduce.hpp"
__device__ float block_sum(float v) {
  __shared__ float part[8];
  for (int d = 16; d; d /= 2) v += __shfl_down_sync(~0U, v, d);
  __syncthreads();
  if (threadIdx.x % 32 == 0) part[threadIdx.x / 32] = v;
  __syncthreads();
  v = 0;
  for (const float of_warp : part) v += of_warp;
  return v;
}

__global__ void total(const float* x, float* sum, size_t n, float* partial, unsigned* arrived) {
  __shared__ bool last;
  float v = 0;
  for (size_t i = blockIdx.x * 256ULL + threadIdx.x; i < n; i += gridDim.x * 256ULL) v += x[i];
  v = block_sum(v);
  if (threadIdx.x == 0) {
    partial[blockIdx.x] = v;
    last = atomicAdd(arrived, 1) == gridDim.x - 1;
  }
  __syncthreads();
  if (!last) return;
  __threadfence();
  v = threadIdx.x < gridDim.x ? partial[threadIdx.x] : 0;
  v = block_sum(v);
  if (threadIdx.x == 0) *sum = v;
}

void lab::reduce(const float* x, float* sum, size_t n, Gpu& gpu) {
  const size_t wanted = (n + 2047) / 2048;
  const int blocks = wanted < 256 ? wanted : 256;
  unsigned* arrived = gpu.scratch<unsigned>(1);
  cudaMemsetAsync(arrived, 0, 4, gpu.stream);
  total<<<blocks, 256, 0, gpu.stream>>>(x, sum, n, gpu.scratch<float>(blocks), arrived);
}
