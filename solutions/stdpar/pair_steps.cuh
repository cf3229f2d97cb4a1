// What the rungs do for each pair.
#pragma once

#include <cuda/std/atomic>
#include <cuda/std/cmath>

// The offset along one axis from a to the nearest image of b.
__device__ inline float offset(float a, float b, float side) {
  const float plain = b - a;
  return plain - side * cuda::std::rint(plain / side);
}

// Only the total matters, so the addition need not be ordered with anything else.
__device__ inline void add(unsigned long long& count, unsigned long long amount) {
  cuda::std::atomic_ref(count).fetch_add(amount, cuda::std::memory_order_relaxed);
}
