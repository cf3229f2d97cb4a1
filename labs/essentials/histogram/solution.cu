#include <warpcamp/error.hpp>

#include "histogram.hpp"

constexpr int bins = 256;
constexpr int block_size = 256;
constexpr int blocks_per_sm = 8;
constexpr int min_per_block = 16 * block_size;  // enough to repay clearing and merging the bins

__global__ void histogram_kernel(const unsigned char* bytes, unsigned* counts, size_t n) {
  __shared__ unsigned block_counts[bins];
  for (int bin = threadIdx.x; bin < bins; bin += block_size) block_counts[bin] = 0;
  __syncthreads();

  const size_t stride = size_t{gridDim.x} * blockDim.x;
  for (size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x; i < n; i += stride) {
    atomicAdd(&block_counts[bytes[i]], 1);
  }
  __syncthreads();

  for (int bin = threadIdx.x; bin < bins; bin += block_size) {
    atomicAdd(&counts[bin], block_counts[bin]);
  }
}

void lab::histogram(const unsigned char* bytes, unsigned* counts, size_t n, Gpu& gpu) {
  const size_t wanted = (n + min_per_block - 1) / min_per_block;
  const size_t limit = gpu.sm_count * blocks_per_sm;
  const size_t blocks = wanted < limit ? wanted : limit;
  warpcamp::check(cudaMemsetAsync(counts, 0, bins * sizeof(unsigned), gpu.stream));
  histogram_kernel<<<blocks, block_size, 0, gpu.stream>>>(bytes, counts, n);
}
