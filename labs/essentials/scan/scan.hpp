#pragma once

#include <warpcamp/lab/gpu.hpp>

namespace lab {

/// Sets out[i] = in[0] + ... + in[i], modulo 2^32, for every i below n.
/// Both are device pointers to n values, and do not overlap. n is at least 1.
void scan(const unsigned* in, unsigned* out, size_t n, Gpu& gpu);

}  // namespace lab
