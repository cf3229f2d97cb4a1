#pragma once

#include <cuda_bf16.h>

#include <warpcamp/lab/gpu.hpp>

namespace lab {

/// Adds a layer's output to the residual stream, and normalises the sum for the next layer:
///
///     residual[r][c] += x[r][c]
///     out[r][c] = residual[r][c] / sqrt(mean of residual[r]^2 + epsilon) * weight[c]
///
/// x, residual and out are separate device arrays of rows x cols, row-major, with fewer than 2^31
/// elements. weight has cols. Each array starts on a multiple of 16 bytes, and cols is a multiple
/// of 4, up to 16,384. All work goes to gpu.stream, and the host does not wait for it.
void rmsnorm(const float* x, float* residual, const __nv_bfloat16* weight, float* out, int rows,
             int cols, float epsilon, Gpu& gpu);

}  // namespace lab
