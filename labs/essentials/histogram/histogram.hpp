#pragma once

#include <warpcamp/lab/gpu.hpp>

namespace lab {

/// Sets counts[v], for each of the 256 values v, to how many of the n bytes equal v.
/// Both are device pointers, and counts starts out holding garbage. n is from 1 to 2^32 - 1.
void histogram(const unsigned char* bytes, unsigned* counts, size_t n, Gpu& gpu);

}  // namespace lab
