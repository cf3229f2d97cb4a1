// Settles which boxes are kept, a chunk of 32 at a time.
#pragma once

#include "all_pairs.cuh"

constexpr unsigned all_lanes = 0xffffffff;
constexpr int most_chunks = lab::most_candidates / warp_size;

// Which of a warp's boxes are kept. Each vote makes at least one more lane right, from the lowest
// up, and a vote that changes nothing is the answer. Chains are short, so a few votes do.
__device__ inline unsigned settle_warp(bool alive, unsigned rivals) {
  unsigned kept = __ballot_sync(all_lanes, alive);
  for (unsigned before = 0; kept != before;) {
    before = kept;
    kept = __ballot_sync(all_lanes, alive && (rivals & before) == 0);
  }
  return kept;
}

// A block for each frame, a thread for each box, and so a warp for each chunk.
static __global__ void __launch_bounds__(lab::most_candidates)
    settle_kernel(const unsigned* rivals, int* keep, int candidates) {
  const int i = threadIdx.x;
  const int own_chunk = i / warp_size;
  const int chunks = blockDim.x / warp_size;
  bool alive = i < candidates;

  // All loads come first, so that none of the steps below waits for memory.
  unsigned my_rivals[most_chunks];
#pragma unroll
  for (int chunk = 0; chunk < most_chunks; ++chunk) {
    const bool exists = alive && chunk <= own_chunk;
    my_rivals[chunk] = exists ? rivals[(blockIdx.x * chunks + chunk) * candidates + i] : 0;
  }

  __shared__ unsigned kept[most_chunks];
#pragma unroll
  for (int chunk = 0; chunk < most_chunks; ++chunk) {
    if (chunk == chunks) break;
    if (chunk == own_chunk) {
      const unsigned bits = settle_warp(alive, my_rivals[chunk]);
      if (i % warp_size == 0) kept[chunk] = bits;
    }
    __syncthreads();
    if ((my_rivals[chunk] & kept[chunk]) != 0) alive = false;
  }
  if (i < candidates) keep[blockIdx.x * candidates + i] = alive;
}
