// cp.async, of compute capability 8.0: a thread starts a copy of 16 bytes from global to shared
// memory, and goes on.
#pragma once

#include <warpcamp/steps/half_matrix.cuh>

/// Starts to copy a chunk without passing it through registers. Zeros follow the first `bytes`.
/// Both addresses are multiples of 16. Nothing is read if `bytes` is 0.
__device__ inline void copy_chunk_async(__half* to, const __half* from, int bytes) {
  asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;" ::"r"(shared_address(to)),
               "l"(__cvta_generic_to_global(from)), "r"(bytes)
               : "memory");
}

/// Makes a group of the copies that this thread has started since its last commit.
__device__ inline void commit_copies() { asm volatile("cp.async.commit_group;" ::: "memory"); }

/// Waits for all but this thread's latest `pending` groups. Other threads' copies need a barrier.
template <int pending>
__device__ void wait_for_copies() {
  asm volatile("cp.async.wait_group %0;" ::"n"(pending) : "memory");
}
