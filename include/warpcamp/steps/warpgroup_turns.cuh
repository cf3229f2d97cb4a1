// Two warpgroups take turns to start their products, so that one's arithmetic falls in the other's
// time on the tensor cores.
#pragma once

#include <warpcamp/steps/wgmma.cuh>

/// Each warpgroup waits at a named barrier of its own, at which the other only arrives.
class Turns {
 public:
  /// Every thread of warps 0 to 7 makes one, once. The first warpgroup has the first turn.
  __device__ explicit Turns(int warp) : warpgroup_(warp / 4) {
    if (warpgroup_ == 1) pass();
  }

  /// Waits for this warpgroup's turn.
  __device__ void take() const {
    asm volatile("bar.sync %0, %1;" ::"r"(first_barrier + warpgroup_), "n"(threads) : "memory");
  }

  /// Gives the other warpgroup its turn, and does not wait.
  __device__ void pass() const {
    asm volatile("bar.arrive %0, %1;" ::"r"(first_barrier + 1 - warpgroup_), "n"(threads)
                 : "memory");
  }

 private:
  static constexpr int first_barrier = 1;  // __syncthreads() has barrier 0
  static constexpr int threads = 2 * warpgroup_size;
  int warpgroup_;
};
