// Two barriers for each buffer of a ring: one says that it is full, and one that it is empty.
#pragma once

#include <warpcamp/steps/barriers.cuh>

/// Hands a ring of buffers from one producer thread to consumer warps and back. Each side counts
/// the tiles for itself, and tile number `step` is in buffer `step % stages`.
template <int stages>
class Queue {
 public:
  __device__ void init(int consumers, int producers = 1) {
    for (Barrier& barrier : full_) barrier.init(producers);
    for (Barrier& barrier : empty_) barrier.init(consumers);
    publish_to_tma();
  }

  /// The producer waits until all are done with what the buffer held before.
  __device__ void wait_for_room(unsigned step) { empty_[step % stages].wait(step / stages - 1); }

  /// The barrier to which the step's copies report.
  __device__ Barrier& full(unsigned step) { return full_[step % stages]; }

  /// Gives the barrier to which the copies of that many bytes must report.
  __device__ Barrier& expect(unsigned step, int bytes) {
    full(step).arrive_expecting(bytes);
    return full(step);
  }

  __device__ void wait_for_data(unsigned step) { full_[step % stages].wait(step / stages); }

  /// Each consumer warp gives the buffer back.
  __device__ void release(unsigned step) {
    __syncwarp();
    if (threadIdx.x % warp_size == 0) empty_[step % stages].arrive();
  }

  /// Or each consumer thread does, if init() has counted threads.
  __device__ void release_by_thread(unsigned step) { empty_[step % stages].arrive(); }

 private:
  Barrier full_[stages];
  Barrier empty_[stages];
};
