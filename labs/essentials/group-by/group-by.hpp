#pragma once

#include <warpcamp/lab/gpu.hpp>

namespace lab {

/// Finds the mean value for each key, in a table of n rows that is sorted by key.
/// Writes the distinct keys to group_keys, in order, and their means to means.
/// Those four are device pointers to n elements; the outputs' unused ends may hold anything.
/// Sets *groups, which is in host memory, to the number of distinct keys. n is from 1 to 2^30.
void group_by(const int* keys, const float* values, int* group_keys, float* means, size_t* groups,
              size_t n, Gpu& gpu);

}  // namespace lab
