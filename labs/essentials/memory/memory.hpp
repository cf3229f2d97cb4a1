#pragma once

#include <warpcamp/error.hpp>
#include <warpcamp/lab/gpu.hpp>

namespace lab {

/// Sets sum[i] = a[i] + b[i] for every i below n, with a kernel.
/// a, b and sum are HOST pointers to n floats each, and do not overlap. n is at least 1. The
/// function allocates what it needs, without gpu.scratch. When it returns, sum is complete and all
/// of that is freed.
void memory(const float* a, const float* b, float* sum, size_t n, Gpu& gpu);

}  // namespace lab
