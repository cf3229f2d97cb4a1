#pragma once

#include <warpcamp/error.hpp>
#include <warpcamp/lab/gpu.hpp>

namespace lab {

/// Smooths a signal twice. One pass makes each sample (left + 2 * itself + right) / 4, all three as
/// they were before that pass. A sample at either end stands in for its missing neighbour.
/// in and out are device pointers to n floats each, and do not overlap. n is at least 1.
void debug(const float* in, float* out, size_t n, Gpu& gpu);

}  // namespace lab
