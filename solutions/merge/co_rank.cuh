#pragma once

#include "merge.hpp"

using lab::Run;

// How many of the first `count` outputs come from a. The others come from b.
inline __device__ int co_rank(Run a, Run b, int count) {
  int low = max(0, count - b.size);
  int high = min(count, a.size);
  while (low < high) {
    const int i = (low + high) / 2;
    // Were a's share only i, this key of b would be in, and a.keys[i] out. A tie goes to a.
    if (a.keys[i] <= b.keys[count - 1 - i]) {
      low = i + 1;
    } else {
      high = i;
    }
  }
  return low;
}
