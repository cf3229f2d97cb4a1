// Each block loads a tile into shared memory, and its thread 0 adds the tile up alone.
#include "reduce.hpp"

const int block_size = 512;

__global__ void sum_tiles(const float* x, float* sum, size_t n) {
  __shared__ float tile[block_size];
  size_t i = (size_t)blockIdx.x * block_size + threadIdx.x;
  tile[threadIdx.x] = i < n ? x[i] : 0.0f;
  __syncthreads();
  if (threadIdx.x == 0) {
    float total = 0;
    for (int j = 0; j < blockDim.x; j++) total += tile[j];
    atomicAdd(sum, total);
  }
}

void lab::reduce(const float* x, float* sum, size_t n, Gpu& gpu) {
  cudaMemsetAsync(sum, 0, sizeof(float), gpu.stream);
  sum_tiles<<<(n + block_size - 1) / block_size, block_size, 0, gpu.stream>>>(x, sum, n);
}
