#pragma once

#include <warpcamp/lab/gpu.hpp>

namespace lab {

/// Copies the elements of `in` that are at least `threshold` to the front of `out`, in their order,
/// and sets *count to their number. The rest of `out` may hold anything.
/// All three are device pointers; `in` and `out` have n elements. n is from 1 to 2^32 - 1.
void compact(const int* in, int* out, unsigned* count, size_t n, int threshold, Gpu& gpu);

}  // namespace lab
