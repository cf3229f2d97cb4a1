#pragma once

#include <cuda_bf16.h>
#include <cuda_fp8.h>

#include <warpcamp/lab/gpu.hpp>

namespace lab {

inline constexpr int group_span = 128;  ///< neighbouring values of a row that share a scale

/// A linear layer in 8 bits: c[i][j] is the dot product of row i of A with row j of B, where
///
///   A[i][d] = a[i][d] * a_scales[d / 128][i]          a scale for each 1 x 128 of the activations
///   B[j][d] = b[j][d] * b_scales[j / 128][d / 128]    and for each 128 x 128 of the weights
///
/// a is m x k, b is n x k, c is m x n, a_scales is k / 128 x m and b_scales is n / 128 x k / 128.
/// All are row-major and in device memory. The 128 products of a group may be added as tensor cores
/// add them, with 14 bits. The groups are added in float, in any order, and each sum is rounded
/// once, to the nearest bf16.
///
/// m is a multiple of 4, and n and k are multiples of 128. None is 0 or over 2^20, and each matrix
/// has fewer than 2^31 elements.
void fp8_gemm(const __nv_fp8_e4m3* a, const float* a_scales, const __nv_fp8_e4m3* b,
              const float* b_scales, __nv_bfloat16* c, int m, int n, int k, Gpu& gpu);

}  // namespace lab
