#pragma once

#include <warpcamp/lab/gpu.hpp>

namespace lab {

/// Writes in[0] to in[n - 1] to `out` in rising order. Keys may repeat, and use all 32 bits.
/// Both are device arrays. `in` must stay as it is, and `out` starts as garbage.
/// n is at least 1 and less than 2^31.
void sort(const unsigned* in, unsigned* out, size_t n, Gpu& gpu);

}  // namespace lab
