// Clears the block's bins and counts its share, with the next vector always on its way.
#pragma once

#include "lane_counts.cuh"

inline __device__ void count_loading_ahead(const unsigned char* __restrict__ bytes, size_t n,
                                           LaneCounts& lane_counts) {
  // A uint4 must start on a 16-byte boundary, as every pointer from cudaMalloc does.
  const auto* vectors = reinterpret_cast<const uint4*>(bytes);
  const size_t vector_count = n / sizeof(uint4);
  const size_t thread = size_t{blockIdx.x} * block_size + threadIdx.x;
  const size_t stride = size_t{gridDim.x} * block_size;

  uint4 next = thread < vector_count ? vectors[thread] : uint4{};

  clear(lane_counts);
  for (size_t i = thread; i < vector_count; i += stride) {
    const uint4 current = next;
    if (i + stride < vector_count) next = vectors[i + stride];
    count_vector(current, lane_counts);
  }
  count_tail(bytes, n, lane_counts);
}
