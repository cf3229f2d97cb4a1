// Barriers in shared memory (mbarrier), on which some warps can wait while others work on. They
// need compute capability 9.0 in this form.
#pragma once

#include <warpcamp/steps/half_matrix.cuh>

/// TMA reaches shared memory by a path of its own, which ordinary barriers do not order. This makes
/// the thread's writes visible there.
__device__ inline void publish_to_tma() {
  asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
}

/// Goes through phases 0, 1, 2... A phase ends when a set number of threads have arrived, and all
/// the bytes that they announced have been copied.
class Barrier {
 public:
  /// One thread calls this, and publish_to_tma() if TMA is to report here. Then the block
  /// synchronises.
  __device__ void init(int arrivals) {
    asm volatile("mbarrier.init.shared::cta.b64 [%0], %1;" ::"r"(address()), "r"(arrivals)
                 : "memory");
  }

  /// Counts one arrival, and does not wait.
  __device__ void arrive() {
    asm volatile("mbarrier.arrive.shared::cta.b64 _, [%0];" ::"r"(address()) : "memory");
  }

  /// Counts one arrival later, when every cp.async that this thread has started so far has landed.
  __device__ void arrive_after_copies() {
    asm volatile("cp.async.mbarrier.arrive.noinc.shared::cta.b64 [%0];" ::"r"(address())
                 : "memory");
  }

  /// Counts one arrival, and announces that many bytes of TMA's copies.
  __device__ void arrive_expecting(int bytes) {
    asm volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(address()),
                 "r"(bytes)
                 : "memory");
  }

  /// Waits for the end of a phase, which must be the current one or the one before: the hardware
  /// knows only whether its phase is odd. To a new barrier, phase -1 has ended.
  __device__ void wait(unsigned phase) {
    while (!has_ended(phase % 2)) {
    }
  }

  __device__ unsigned address() const { return shared_address(&state_); }

 private:
  __device__ bool has_ended(unsigned parity) {
    unsigned ended = 0;
    asm volatile(
        "{ .reg .pred p; mbarrier.try_wait.parity.shared::cta.b64 p, [%1], %2;"
        "  selp.u32 %0, 1, 0, p; }"
        : "=r"(ended)
        : "r"(address()), "r"(parity)
        : "memory");
    return ended != 0;
  }

  unsigned long long state_;
};
