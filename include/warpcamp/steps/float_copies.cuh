// Copies from global to shared memory that pass through no register, and that the thread does not
// wait for. They need compute capability 8.0.
#pragma once

#include <cuda_runtime.h>

// Starts to copy 1 or 4 floats, from and to addresses that are aligned to that size. Unless the
// source is `inside` its array, it is not read, and zeros arrive.
template <int floats>
__device__ void start_copy(float* to, const float* from, bool inside = true) {
  static_assert(floats == 1 || floats == 4);
  const auto address = static_cast<unsigned>(__cvta_generic_to_shared(to));
  const int outside = inside ? 0 : 1;
  if constexpr (floats == 4) {  // only a copy of 16 bytes may bypass L1
    asm volatile(
        "{ .reg .pred skip; setp.ne.s32 skip, %2, 0; cp.async.cg.shared.global [%0], [%1], 16, "
        "skip; }"
        :
        : "r"(address), "l"(from), "r"(outside)
        : "memory");
  }
  if constexpr (floats == 1) {
    asm volatile(
        "{ .reg .pred skip; setp.ne.s32 skip, %2, 0; cp.async.ca.shared.global [%0], [%1], 4, "
        "skip; }"
        :
        : "r"(address), "l"(from), "r"(outside)
        : "memory");
  }
}

// Makes one group of the copies that this thread has started since the last.
inline __device__ void end_copy_group() { asm volatile("cp.async.commit_group;" : : : "memory"); }

// Waits for all this thread's groups but the newest few. Other threads' need a barrier as well.
template <int newest>
__device__ void wait_for_groups_but() {
  asm volatile("cp.async.wait_group %0;" : : "n"(newest) : "memory");
}
