// The running softmax in base 2, for 16 queries whose scores lie in a warp's tensor-core sums.
#pragma once

#include "panels.cuh"
#include "score_rows.cuh"
#include "steps/fast_exp2.cuh"

class OnlineSoftmax {
 public:
  /// Turns a tile's dot products into weights. In its first tile, every row must see a key.
  template <int keys>
  __device__ void weigh(Sums<keys>& scores) {
#pragma unroll
    for (int row = 0; row < 2; ++row) {
      const float peak = fmaxf(peak_[row], row_max(scores, row) * to_exponent);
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
    scale_rows(mix, {__fdividef(1, row_sum(total_[0])), __fdividef(1, row_sum(total_[1]))});
  }

 private:
  // e^x is 2^(x log2 e), so one multiply-add scales a score, changes the base and takes off the
  // peak.
  static constexpr float to_exponent = lab::score_scale * 1.44269504F;

  float peak_[2] = {-INFINITY, -INFINITY};
  float total_[2] = {};
  float shrink_[2] = {};
};
