// Blocks may start in any order. If they take their tiles by ticket, a block that waits for an
// earlier tile waits only for one that has started.
#pragma once

#include <cuda_runtime.h>

// All threads of the block must call this, once.
inline __device__ int take_ticket(unsigned long long* tiles_taken) {
  __shared__ int ticket;
  if (threadIdx.x == 0) ticket = static_cast<int>(atomicAdd(tiles_taken, 1));
  __syncthreads();
  return ticket;
}
