#pragma once

#include <warpcamp/lab/gpu.hpp>

namespace lab {

/// Sets c to the matrix product of a and b, in full single precision and in any order of summing.
/// a is m x k, b is k x n and c is m x n: all row-major device arrays, and c starts as garbage.
/// Sizes are at least 1, and no matrix has more than 2^30 elements, so an int can index it.
void sgemm(const float* a, const float* b, float* c, int m, int n, int k, Gpu& gpu);

}  // namespace lab
