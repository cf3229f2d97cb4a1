// Instructions on words that hold two halves, the first in the low 16 bits. They need compute
// capability 8.0.
#pragma once

#include <cstdint>

/// Converts two floats to halves, and pairs them.
__device__ inline uint32_t pair_of_halves(float first, float second) {
  uint32_t result = 0;
  asm("cvt.rn.f16x2.f32 %0, %1, %2;" : "=r"(result) : "f"(second), "f"(first));
  return result;
}

/// Each half of a, less the same half of b.
__device__ inline uint32_t subtract_halves(uint32_t a, uint32_t b) {
  uint32_t result = 0;
  asm("sub.f16x2 %0, %1, %2;" : "=r"(result) : "r"(a), "r"(b));
  return result;
}

/// sums += A B, for A of 16 x 16 and B of 16 x 8. All 32 lanes must call this together.
/// Lane 4 n + t, with t from 0 to 3, holds:
///   a[0], a[2]         of row n of A, the pairs that start at columns 2 t and 2 t + 8
///   a[1], a[3]         the same of row n + 8
///   b[0], b[1]         of column n of B, the pairs that start at rows 2 t and 2 t + 8
///   sums[0], sums[1]   of row n of the sums, columns 2 t and 2 t + 1
///   sums[2], sums[3]   the same of row n + 8
__device__ inline void mma(float (&sums)[4], const uint32_t (&a)[4], const uint32_t (&b)[2]) {
  asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 "
      "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
      : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
      : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[0]), "r"(b[1]));
}
