// The solution's running softmax, for 16 queries whose scores lie in a warp's tensor-core sums.
#pragma once

#include <cmath>

#include <warpcamp/steps/fragments.cuh>

#include "attention.hpp"

using lab::head_size;

/// One instruction. exp2f takes more, to keep results below 2^-126, which no weight needs.
__device__ inline float fast_exp2(float x) {
  asm("ex2.approx.ftz.f32 %0, %0;" : "+f"(x));
  return x;
}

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

/// A lane has parts of two rows, and shares each row with three neighbours.
class OnlineSoftmax {
 public:
  /// Turns a tile's dot products into weights. In its first tile, every row must see a key.
  template <int keys>
  __device__ void weigh(Sums<keys>& scores) {
#pragma unroll
    for (int row = 0; row < 2; ++row) {
      float highest = -INFINITY;
#pragma unroll
      for (int group = 0; group < scores.groups; ++group) {
        highest = fmaxf(highest, fmaxf(scores.at[group][2 * row], scores.at[group][2 * row + 1]));
      }
      highest = fmaxf(highest, __shfl_xor_sync(all_lanes, highest, 1));
      highest = fmaxf(highest, __shfl_xor_sync(all_lanes, highest, 2));
      const float peak = fmaxf(peak_[row], highest * to_exponent);
      shrink_[row] = fast_exp2(peak_[row] - peak);
      peak_[row] = peak;
      total_[row] *= shrink_[row];
    }
#pragma unroll
    for (int group = 0; group < scores.groups; ++group) {
#pragma unroll
      for (int i = 0; i < 4; ++i) {
        float& score = scores.at[group][i];
        score = fast_exp2(fmaf(score, to_exponent, -peak_[i / 2]));
        total_[i / 2] += score;
      }
    }
  }

  /// Brings the sums of earlier tiles to the scale of the latest weights.
  __device__ void rescale(Sums<head_size>& mix) const { scale_rows(mix, shrink_); }

  /// Divides by the sum of the weights. Until now, each lane has added up only its own.
  __device__ void normalize(Sums<head_size>& mix) const {
    float inverse[2];
#pragma unroll
    for (int row = 0; row < 2; ++row) {
      float total = total_[row];
      total += __shfl_xor_sync(all_lanes, total, 1);
      total += __shfl_xor_sync(all_lanes, total, 2);
      inverse[row] = __fdividef(1, total);
    }
    scale_rows(mix, inverse);
  }

 private:
  // e^x is 2^(x log2 e), so one multiply-add scales a score, changes the base and takes off the
  // peak.
  static constexpr float to_exponent = lab::score_scale * 1.44269504F;

  __device__ static void scale_rows(Sums<head_size>& mix, const float (&factors)[2]) {
#pragma unroll
    for (int group = 0; group < mix.groups; ++group) {
#pragma unroll
      for (int i = 0; i < 4; ++i) mix.at[group][i] *= factors[i / 2];
    }
  }

  float peak_[2] = {-INFINITY, -INFINITY};
  float total_[2] = {};
  float shrink_[2] = {};
};
