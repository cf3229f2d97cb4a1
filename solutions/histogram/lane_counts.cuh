// A block's bins in shared memory, with a copy for each lane.
#pragma once

#include "histogram.hpp"

constexpr int bins = 256;
constexpr int warp_size = 32;
constexpr int block_size = 1024;  // large, so that many warps share each 32 KB of bins
constexpr int blocks_per_sm = 2;
constexpr int min_per_block = 16 * block_size;  // enough to repay clearing and merging the bins

// Column l lies wholly in bank l. Lane l of every warp counts there, so the adds are still atomic.
using LaneCounts = unsigned[bins][warp_size];

inline __device__ void count_byte(unsigned byte, LaneCounts& lane_counts) {
  atomicAdd(&lane_counts[byte][threadIdx.x % warp_size], 1);
}

inline __device__ void count_vector(uint4 vector, LaneCounts& lane_counts) {
  const unsigned words[] = {vector.x, vector.y, vector.z, vector.w};
#pragma unroll
  for (const unsigned word : words) {
#pragma unroll
    for (int shift = 0; shift < 32; shift += 8) count_byte((word >> shift) & 0xff, lane_counts);
  }
}

inline __device__ void clear(LaneCounts& lane_counts) {
  for (int i = threadIdx.x; i < bins * warp_size; i += block_size) {
    lane_counts[i / warp_size][i % warp_size] = 0;
  }
  __syncthreads();
}

// Up to 15 bytes come after the last whole vector.
inline __device__ void count_tail(const unsigned char* bytes, size_t n, LaneCounts& lane_counts) {
  const size_t i = n / sizeof(uint4) * sizeof(uint4) + threadIdx.x;
  if (blockIdx.x == 0 && i < n) count_byte(bytes[i], lane_counts);
}

// Each thread sums one row, starting at a column of its own so that the banks differ here too.
inline __device__ void add_to(unsigned* counts, const LaneCounts& lane_counts) {
  __syncthreads();
  if (const int bin = threadIdx.x; bin < bins) {
    unsigned total = 0;
    for (int i = 0; i < warp_size; ++i) total += lane_counts[bin][(bin + i) % warp_size];
    atomicAdd(&counts[bin], total);
  }
}

inline unsigned blocks_for(size_t n, const Gpu& gpu) {
  const size_t wanted = (n + min_per_block - 1) / min_per_block;
  const size_t limit = gpu.sm_count * blocks_per_sm;
  return wanted < limit ? wanted : limit;
}
