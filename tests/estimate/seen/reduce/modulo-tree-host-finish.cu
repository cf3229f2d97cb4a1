// A shared tree that picks its threads by modulo; the host adds up the blocks' sums.
#include <vector>

#include "reduce.hpp"

#define BLOCK 512

__global__ void block_sums(const float* x, float* partial, size_t n) {
  __shared__ float data[BLOCK];
  unsigned tid = threadIdx.x;
  size_t i = (size_t)blockIdx.x * blockDim.x + tid;
  data[tid] = i < n ? x[i] : 0;
  __syncthreads();
  for (unsigned s = 1; s < blockDim.x; s *= 2) {
    if (tid % (2 * s) == 0) data[tid] += data[tid + s];
    __syncthreads();
  }
  if (tid == 0) partial[blockIdx.x] = data[0];
}

void lab::reduce(const float* x, float* sum, size_t n, Gpu& gpu) {
  size_t blocks = (n + BLOCK - 1) / BLOCK;
  float* partial = gpu.scratch<float>(blocks);
  block_sums<<<blocks, BLOCK>>>(x, partial, n);
  std::vector<float> host(blocks);
  cudaMemcpy(host.data(), partial, blocks * sizeof(float), cudaMemcpyDeviceToHost);
  float total = 0;
  for (float value : host) total += value;
  cudaMemcpy(sum, &total, sizeof(float), cudaMemcpyHostToDevice);
}
