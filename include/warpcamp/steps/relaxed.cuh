// Atomic loads and stores of a word in global memory, for blocks that talk while a kernel runs.
// They order no other access. cuda::atomic_ref, with device scope and memory_order_relaxed, gives
// the same machine code, but <cuda/atomic> makes a small file three times as slow to check.
#pragma once

#include <cuda_runtime.h>

inline __device__ void store_relaxed(unsigned long long* word, unsigned long long value) {
  asm volatile("st.relaxed.gpu.u64 [%0], %1;" : : "l"(word), "l"(value) : "memory");
}

inline __device__ unsigned long long load_relaxed(const unsigned long long* word) {
  unsigned long long value = 0;
  asm volatile("ld.relaxed.gpu.u64 %0, [%1];" : "=l"(value) : "l"(word) : "memory");
  return value;
}

inline __device__ void store_relaxed(int* word, int value) {
  asm volatile("st.relaxed.gpu.s32 [%0], %1;" : : "l"(word), "r"(value) : "memory");
}

inline __device__ int load_relaxed(const int* word) {
  int value = 0;
  asm volatile("ld.relaxed.gpu.s32 %0, [%1];" : "=r"(value) : "l"(word) : "memory");
  return value;
}
