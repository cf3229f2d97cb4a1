#pragma once

#include <warpcamp/lab/gpu.hpp>

namespace lab {

/// Sets y[i] = a * x[i] + y[i] for every i below n.
/// x and y are device pointers to n floats each, and do not overlap. n is at least 1.
void saxpy(float a, const float* x, float* y, size_t n, Gpu& gpu);

}  // namespace lab
