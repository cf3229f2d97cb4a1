#pragma once

#include <warpcamp/lab/gpu.hpp>

namespace lab {

/// Sets out[i] = in[i - window + 1] + ... + in[i] for every i below n, leaving out any term before
/// in[0]. No sum overflows. n and window are at least 1, and n is at most 2^30.
/// Both are pointers to n values in pinned HOST memory. The caller waits for the whole device
/// before it reads `out`, so work may still be running when the function returns.
void streams(const int* in, int* out, size_t n, int window, Gpu& gpu);

}  // namespace lab
