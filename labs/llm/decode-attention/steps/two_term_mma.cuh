// mma on bfloat16, of compute capability 8.0, and floats as the sum of two such terms.
#pragma once

#include <warpcamp/steps/bfloat_pairs.cuh>

/// Two floats, each as a bfloat16 and another for what that rounded off. `high + low` keeps 16
/// bits.
struct TwoTerms {
  unsigned high;
  unsigned low;

  __device__ static TwoTerms of(float first, float second) {
    const unsigned high = warpcamp::steps::narrow_pair(first, second);
    const float2 rounded = warpcamp::steps::widen_pair(high);
    return {high, warpcamp::steps::narrow_pair(first - rounded.x, second - rounded.y)};
  }
};

/// A pair of the first values of two pairs, and one of their second values.
__device__ inline unsigned firsts_of(unsigned a, unsigned b) { return __byte_perm(a, b, 0x5410); }
__device__ inline unsigned seconds_of(unsigned a, unsigned b) { return __byte_perm(a, b, 0x7632); }

/// The warp adds a (16 x 16) times b (16 x 8) to sums (16 x 8). With quad = lane / 4, and
/// n = lane % 4 * 2, a lane's words hold:
///
///     a.x   row quad,     columns n, n + 1      a.z   row quad,     columns n + 8, n + 9
///     a.y   row quad + 8, columns n, n + 1      a.w   row quad + 8, columns n + 8, n + 9
///     b0    column quad,  rows n, n + 1         b1    column quad,  rows n + 8, n + 9
///
/// sums[i] is row quad + i / 2 * 8, column n + i % 2.
__device__ inline void mma_bfloat(float (&sums)[4], uint4 a, unsigned b0, unsigned b1) {
  asm("mma.sync.aligned.m16n8k16.row.col.f32.bf16.bf16.f32 "
      "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
      : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
      : "r"(a.x), "r"(a.y), "r"(a.z), "r"(a.w), "r"(b0), "r"(b1));
}
