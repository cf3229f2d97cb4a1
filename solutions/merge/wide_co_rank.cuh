#pragma once

#include "co_rank.cuh"

// co_rank, for `lanes` neighbouring threads that call it together: a power of two up to 32. Each
// tests another place, so a trip to memory leaves one part in lanes + 1 of the range.
inline __device__ int wide_co_rank(Run a, Run b, int count, int lanes) {
  const int lane = threadIdx.x % lanes;
  const unsigned group = 0xffffffff >> (32 - lanes) << (threadIdx.x % 32 - lane);
  int low = max(0, count - b.size);
  int high = min(count, a.size);
  while (low < high) {
    const int step = (high - low) / (lanes + 1) + 1;
    const int i = low + (lane + 1) * step - 1;
    const bool is_in = i < high && a.keys[i] <= b.keys[count - 1 - i];
    low += __popc(__ballot_sync(group, is_in)) * step;
    high = min(high, low + step - 1);
  }
  return low;
}
