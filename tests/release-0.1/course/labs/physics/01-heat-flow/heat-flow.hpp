#pragma once

#include <warpcamp/lab/gpu.hpp>

namespace lab {

/// Sets out[0] = in[0], and out[i] = in[i] - in[i - 1] for every other i below n.
/// Both are device pointers to n floats, and do not overlap. n is at least 1.
void heat_flow(const float* in, float* out, size_t n, Gpu& gpu);

}  // namespace lab
