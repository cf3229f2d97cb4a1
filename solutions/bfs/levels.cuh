// The threads of a level race on `levels`, and any of them may win. Relaxed atomic accesses say so.
// These are the same as cuda::atomic_ref's, and quicker to compile.
#pragma once

#include <warpcamp/steps/relaxed.cuh>

constexpr int unreached = -1;

// Gives an unreached vertex its level. Of all the threads that try, just one is told that it did.
inline __device__ bool claim(int* levels, int vertex, int level) {
  // Most edges lead to a vertex that has its level, and a load costs less than an exchange.
  return load_relaxed(&levels[vertex]) == unreached &&
         atomicCAS(&levels[vertex], unreached, level) == unreached;
}
