// Load 16 bytes at a time and take them apart in registers. A warp that loads one byte a lane waits
// a whole trip to memory for 32 bytes; now the same wait brings 512.
#include <warpcamp/error.hpp>

#include "histogram.hpp"

constexpr int bins = 256;
constexpr int block_size = 256;
constexpr int blocks_per_sm = 8;
constexpr int min_per_block = 16 * block_size;  // enough to repay clearing and merging the bins

__device__ void count_vector(uint4 vector, unsigned* block_counts) {
  const unsigned words[] = {vector.x, vector.y, vector.z, vector.w};
#pragma unroll
  for (const unsigned word : words) {
#pragma unroll
    for (int shift = 0; shift < 32; shift += 8) atomicAdd(&block_counts[(word >> shift) & 0xff], 1);
  }
}

__global__ void histogram_kernel(const unsigned char* __restrict__ bytes, unsigned* counts,
                                 size_t n) {
  // A uint4 must start on a 16-byte boundary, as every pointer from cudaMalloc does.
  const auto* vectors = reinterpret_cast<const uint4*>(bytes);
  const size_t vector_count = n / sizeof(uint4);
  const size_t thread = size_t{blockIdx.x} * block_size + threadIdx.x;
  const size_t stride = size_t{gridDim.x} * block_size;

  __shared__ unsigned block_counts[bins];
  for (int bin = threadIdx.x; bin < bins; bin += block_size) block_counts[bin] = 0;
  __syncthreads();

  for (size_t i = thread; i < vector_count; i += stride) count_vector(vectors[i], block_counts);

  // Up to 15 bytes come after the last whole vector.
  const size_t tail = vector_count * sizeof(uint4) + thread;
  if (tail < n) atomicAdd(&block_counts[bytes[tail]], 1);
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
