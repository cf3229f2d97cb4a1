// The lab's split.
#pragma once

#include <warpcamp/learn/threads.cuh>

#include "surrogate.hpp"

// The backward pass of a merge. There is a thread for each element of d_coarse.
__global__ void split_kernel(const float* d_merged, float* d_coarse, float* d_skip, int batch,
                             int side, int channels) {
  const int half = side / 2;
  const int i = learn::thread_index();
  if (i >= batch * half * half * channels) return;
  const auto [sample, row, col, channel] = learn::place_of(i, half, channels);

  float sum = 0;
  for (int y = 2 * row; y < 2 * row + 2; ++y) {
    for (int x = 2 * col; x < 2 * col + 2; ++x) {
      const int fine = ((sample * side + y) * side + x) * channels + channel;
      d_skip[fine] = d_merged[fine];
      sum += d_merged[fine];
    }
  }
  d_coarse[i] = sum;
}
