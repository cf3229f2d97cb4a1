#pragma once

#include <warpcamp/lab/gpu.hpp>

namespace lab {

/// Sets *sum to the sum of x[0] to x[n - 1], added in any order.
/// Both are device pointers, and *sum starts out holding garbage. n is at least 1.
void reduce(const float* x, float* sum, size_t n, Gpu& gpu);

}  // namespace lab
