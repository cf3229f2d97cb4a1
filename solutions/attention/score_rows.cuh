// Work on the rows of a warp's sums. A lane has parts of two rows, and shares each with three
// neighbours.
#pragma once

#include <cmath>

#include <warpcamp/steps/fragments.cuh>

/// Hides from each query the keys that come after it.
template <int keys>
__device__ void mask_later_keys(Sums<keys>& scores, int first_query, int first_key) {
#pragma unroll
  for (int group = 0; group < scores.groups; ++group) {
#pragma unroll
    for (int i = 0; i < 4; ++i) {
      const bool is_later = first_key + scores.col_of(group, i) > first_query + scores.row_of(i);
      if (is_later) scores.at[group][i] = -INFINITY;
    }
  }
}

/// The highest score in the whole of the lane's upper row, 0, or of its lower row, 1.
template <int keys>
__device__ float row_max(const Sums<keys>& scores, int row) {
  float highest = -INFINITY;
#pragma unroll
  for (int group = 0; group < scores.groups; ++group) {
    highest = fmaxf(highest, fmaxf(scores.at[group][2 * row], scores.at[group][2 * row + 1]));
  }
  highest = fmaxf(highest, __shfl_xor_sync(all_lanes, highest, 1));
  return fmaxf(highest, __shfl_xor_sync(all_lanes, highest, 2));
}

/// Adds up the parts of the four lanes that share a row.
__device__ inline float row_sum(float part) {
  part += __shfl_xor_sync(all_lanes, part, 1);
  return part + __shfl_xor_sync(all_lanes, part, 2);
}

template <int cols>
__device__ void scale_rows(Sums<cols>& sums, const float (&factors)[2]) {
#pragma unroll
  for (int group = 0; group < sums.groups; ++group) {
#pragma unroll
    for (int i = 0; i < 4; ++i) sums.at[group][i] *= factors[i / 2];
  }
}
