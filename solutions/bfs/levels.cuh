// The threads of a level race on `levels`, and any of them may win. Atomic accesses say so.
#pragma once

#include <cuda/atomic>

constexpr int unreached = -1;

using LevelRef = cuda::atomic_ref<int, cuda::thread_scope_device>;

// Gives an unreached vertex its level. Of all the threads that try, just one is told that it did.
inline __device__ bool claim(int* levels, int vertex, int level) {
  const LevelRef slot(levels[vertex]);
  // Most edges lead to a vertex that has its level, and a load costs less than an exchange.
  int seen = slot.load(cuda::memory_order_relaxed);
  return seen == unreached && slot.compare_exchange_strong(seen, level, cuda::memory_order_relaxed);
}
