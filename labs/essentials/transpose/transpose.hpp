#pragma once

#include <warpcamp/lab/gpu.hpp>

namespace lab {

/// Sets out[c * rows + r] = in[r * cols + c]: in is rows x cols, out is cols x rows, both
/// row-major. Both are device pointers and do not overlap. rows and cols are at least 1; their
/// product may not fit an int.
void transpose(const float* in, float* out, int rows, int cols, Gpu& gpu);

}  // namespace lab
