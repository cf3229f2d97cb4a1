// Give each of the 32 lanes its own copy of the bins, laid out so that a copy fills one bank.
// Random bytes send several lanes to the same bank, where they take turns; now no input can do
// that.
#include "histogram.hpp"

constexpr int bins = 256;
constexpr int warp_size = 32;
constexpr int block_size = 1024;  // large, so that many warps share each 32 KB of bins
constexpr int blocks_per_sm = 2;
constexpr int min_per_block = 16 * block_size;  // enough to repay clearing and merging the bins

// Column l lies wholly in bank l. Lane l of every warp counts there, so the adds are still atomic.
using LaneCounts = unsigned[bins][warp_size];

__device__ void count_byte(unsigned byte, LaneCounts& lane_counts) {
  atomicAdd(&lane_counts[byte][threadIdx.x % warp_size], 1);
}

__device__ void count_vector(uint4 vector, LaneCounts& lane_counts) {
  const unsigned words[] = {vector.x, vector.y, vector.z, vector.w};
#pragma unroll
  for (const unsigned word : words) {
#pragma unroll
    for (int shift = 0; shift < 32; shift += 8) count_byte((word >> shift) & 0xff, lane_counts);
  }
}

__global__ void histogram_kernel(const unsigned char* __restrict__ bytes, unsigned* counts,
                                 size_t n) {
  // A uint4 must start on a 16-byte boundary, as every pointer from cudaMalloc does.
  const auto* vectors = reinterpret_cast<const uint4*>(bytes);
  const size_t vector_count = n / sizeof(uint4);
  const size_t thread = size_t{blockIdx.x} * block_size + threadIdx.x;
  const size_t stride = size_t{gridDim.x} * block_size;

  __shared__ LaneCounts lane_counts;
  for (int i = threadIdx.x; i < bins * warp_size; i += block_size) {
    lane_counts[i / warp_size][i % warp_size] = 0;
  }
  __syncthreads();

  for (size_t i = thread; i < vector_count; i += stride) count_vector(vectors[i], lane_counts);

  // Up to 15 bytes come after the last whole vector.
  const size_t tail = vector_count * sizeof(uint4) + thread;
  if (tail < n) count_byte(bytes[tail], lane_counts);
  __syncthreads();

  // Each thread sums one row, starting at a column of its own so that the banks differ here too.
  if (const int bin = threadIdx.x; bin < bins) {
    unsigned total = 0;
    for (int i = 0; i < warp_size; ++i) total += lane_counts[bin][(bin + i) % warp_size];
    atomicAdd(&counts[bin], total);
  }
}

void lab::histogram(const unsigned char* bytes, unsigned* counts, size_t n, Gpu& gpu) {
  const size_t wanted = (n + min_per_block - 1) / min_per_block;
  const size_t limit = gpu.sm_count * blocks_per_sm;
  const size_t blocks = wanted < limit ? wanted : limit;
  cudaMemsetAsync(counts, 0, bins * sizeof(unsigned), gpu.stream);
  histogram_kernel<<<blocks, block_size, 0, gpu.stream>>>(bytes, counts, n);
}
