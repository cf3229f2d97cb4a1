#pragma once

#include <cuda_fp16.h>

#include <warpcamp/lab/gpu.hpp>

namespace lab {

/// A network's linear layer: c[i][j] is the dot product of row i of a with row j of b.
/// a is m x k, b is n x k and c is m x n, all row-major and in device memory. Products are added in
/// float, in any order, and each sum is rounded once, to the nearest half.
/// m, n and k are from 1 to 2^20, and each matrix has fewer than 2^31 elements.
void tensor_cores(const __half* a, const __half* b, __half* c, int m, int n, int k, Gpu& gpu);

}  // namespace lab
