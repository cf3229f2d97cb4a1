#pragma once

#include <warpcamp/lab/gpu.hpp>

namespace lab {

/// Scales a vector to a length of 1:
///
///     *length = sqrt(x[0]^2 + ... + x[n - 1]^2)
///     y[i] = x[i] / *length
///
/// All three are separate device arrays, and x and y start on a multiple of 16 bytes. n is a
/// multiple of 4, and at least 4. The sum of the squares is not 0, and fits a float.
void cooperative_groups(const float* x, float* y, float* length, size_t n, Gpu& gpu);

}  // namespace lab
