// A barrier for a part of the block.
#pragma once

/// Like __syncthreads(), but it waits for only that many threads, in whole warps. The others must
/// not call it.
template <int threads>
__device__ void sync_among() {
  asm volatile("bar.sync 1, %0;" ::"n"(threads) : "memory");  // __syncthreads() has barrier 0
}
