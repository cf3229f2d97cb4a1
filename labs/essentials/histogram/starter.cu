#include <warpcamp/error.hpp>

#include "histogram.hpp"

constexpr int bins = 256;
constexpr int block_size = 256;
constexpr int blocks_per_sm = 8;
constexpr int min_per_block = 16 * block_size;

__global__ void histogram_kernel(const unsigned char* bytes, unsigned* counts, size_t n) {
  // TODO: threads that meet the same value lose each other's updates. Count safely into bins of
  // the block's own, in shared memory, and add those to `counts` at the end. About 8 lines.
  const size_t stride = size_t{gridDim.x} * blockDim.x;
  for (size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x; i < n; i += stride) {
    counts[bytes[i]] += 1;
  }
}

void lab::histogram(const unsigned char* bytes, unsigned* counts, size_t n, Gpu& gpu) {
  const size_t wanted = (n + min_per_block - 1) / min_per_block;
  const size_t limit = gpu.sm_count * blocks_per_sm;
  const size_t blocks = wanted < limit ? wanted : limit;
  warpcamp::check(cudaMemsetAsync(counts, 0, bins * sizeof(unsigned), gpu.stream));
  histogram_kernel<<<blocks, block_size, 0, gpu.stream>>>(bytes, counts, n);
}
