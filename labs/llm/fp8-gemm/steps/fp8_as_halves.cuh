// TMA, the swizzle and descriptors only move bytes. So the helpers for matrices of halves serve
// here too, with two e4m3 or one bf16 in the place of each half.
#pragma once

#include <cuda_bf16.h>
#include <cuda_fp8.h>

#include <warpcamp/steps/fragments.cuh>

/// It has half as many columns, so a row of a Panel holds one group of 128 values.
inline Matrix<const __half> as_halves(const __nv_fp8_e4m3* values, int rows, int cols) {
  return {reinterpret_cast<const __half*>(values), rows, cols / 2, cols / 2};
}

inline Matrix<__half> as_halves(__nv_bfloat16* values, int rows, int cols) {
  return {reinterpret_cast<__half*>(values), rows, cols, cols};
}

/// As to_halves(), but it rounds to bf16.
template <int cols>
__device__ Fragment to_bf16(const Sums<cols>& sums, int first_col) {
  Fragment rounded;
#pragma unroll
  for (int i = 0; i < 4; ++i) {
    const float* pair = &sums.at[first_col / 8 + i / 2][i % 2 * 2];
    asm("cvt.rn.bf16x2.f32 %0, %1, %2;" : "=r"(rounded.at[i]) : "f"(pair[1]), "f"(pair[0]));
  }
  return rounded;
}
