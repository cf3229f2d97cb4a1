// How the tensor cores' instructions spread a matrix over the registers of a warp.
#pragma once

#include <warpcamp/steps/half_matrix.cuh>

/// A warp's sums for 16 rows of a product, as mma and wgmma hold them. Of each group of 8 columns,
/// a lane has two neighbours in its upper row, and then the same two in the row 8 below.
template <int cols>
struct Sums {
  static constexpr int groups = cols / 8;
  float at[groups][4];

  /// Where this lane's `at[group][i]` lies among the 16 x `cols` sums.
  __device__ static int row_of(int i) { return threadIdx.x % warp_size / 4 + i / 2 * 8; }
  __device__ static int col_of(int group, int i) { return group * 8 + threadIdx.x % 4 * 2 + i % 2; }
};

/// A lane's share of four 8 x 8 matrices of halves: two values of each. Lane l has row l / 4,
/// and columns l % 4 * 2 and the next. As 16 x 16 values, the four are the upper left, lower left,
/// upper right and lower right quarter.
struct Fragment {
  unsigned at[4];
};

/// Rounds two floats to half, as the 4 bytes that the pair takes in memory.
__device__ inline unsigned pack_halves(float low, float high) {
  unsigned pair = 0;
  asm("cvt.rn.f16x2.f32 %0, %1, %2;" : "=r"(pair) : "f"(high), "f"(low));
  return pair;
}

/// Rounds 16 columns of sums to half. No value changes lane, and yet the result is laid out as
/// stmatrix takes it, and as mma and wgmma take their left operand.
template <int cols>
__device__ Fragment to_halves(const Sums<cols>& sums, int first_col) {
  const auto& left = sums.at[first_col / 8];
  const auto& right = sums.at[first_col / 8 + 1];
  return {pack_halves(left[0], left[1]), pack_halves(left[2], left[3]),
          pack_halves(right[0], right[1]), pack_halves(right[2], right[3])};
}
