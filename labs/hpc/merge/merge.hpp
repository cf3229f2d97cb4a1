#pragma once

#include <warpcamp/lab/gpu.hpp>

namespace lab {

/// Pairs in rising order of their keys: values[i] belongs to keys[i]. Keys may repeat.
struct Run {
  const int* keys;
  const int* values;
  int size;
};

/// Merges the runs a and b into `keys` and `values`, which have a_size + b_size elements.
/// The merge is stable: pairs with equal keys keep their order, and a's come before b's.
///
/// All are device pointers. A key or a value may be any int. Either run may be empty, and together
/// they have from 1 to 2^30 pairs.
void merge(const int* a_keys, const int* a_values, int a_size, const int* b_keys,
           const int* b_values, int b_size, int* keys, int* values, Gpu& gpu);

}  // namespace lab
