#include <warpcamp/error.hpp>

#include "reduce.hpp"

constexpr int block_size = 256;
constexpr int blocks_per_sm = 8;
constexpr int min_per_block = 8 * block_size;

__global__ void reduce_kernel(const float* x, float* sum, size_t n) {
  float value = 0;
  const size_t stride = size_t{gridDim.x} * blockDim.x;
  for (size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x; i < n; i += stride) value += x[i];

  // TODO: every thread runs this line at once. Combine the values within each warp, then within
  // the block, and let one thread add the block's total safely. About 15 lines.
  *sum += value;
}

void lab::reduce(const float* x, float* sum, size_t n, Gpu& gpu) {
  const size_t wanted = (n + min_per_block - 1) / min_per_block;
  const size_t limit = gpu.sm_count * blocks_per_sm;
  const size_t blocks = wanted < limit ? wanted : limit;
  warpcamp::check(cudaMemsetAsync(sum, 0, sizeof(float), gpu.stream));
  reduce_kernel<<<blocks, block_size, 0, gpu.stream>>>(x, sum, n);
}
