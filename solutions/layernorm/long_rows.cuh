// The backward pass of rows that are too long to hold.
#pragma once

#include "backward.cuh"

// The longest rows' sums fill half of a multiprocessor's registers. The row itself does not fit
// beside them, so it is read twice, the second time from a cache.
static __global__ void __launch_bounds__(most_threads)
    long_backward_kernel(const float* __restrict__ dy, const float* __restrict__ x,
                         const float* __restrict__ weight, const float* __restrict__ mean,
                         const float* __restrict__ rstd, float* __restrict__ dx, float* dweight,
                         float* dbias, int rows, int cols) {
  using Mine = Share<most_floats>;
  using Part = Share<4>;
  __shared__ float of_warps[2][warp_size];
  Mine weight_sums{};
  Mine bias_sums{};

  for (int row = blockIdx.x; row < rows; row += gridDim.x) {
    const float row_mean = mean[row];
    const float row_rstd = rstd[row];
    const auto for_each_element = [&](auto visit) {
#pragma unroll
      for (int first = 0; first < most_floats; first += 4) {
        const int skipped = first * blockDim.x;
        const Part gradients = Part::of(dy + row * cols + skipped, cols - skipped);
        const Part values = Part::of(x + row * cols + skipped, cols - skipped);
        const Part weights = Part::of(weight + skipped, cols - skipped);
        for (int i = 0; i < 4; ++i)
          visit(first + i, gradients.at[i], (values.at[i] - row_mean) * row_rstd, weights.at[i]);
      }
    };
    float sum_g = 0;
    float sum_g_xhat = 0;
    for_each_element([&](int i, float gradient, float xhat, float factor) {
      weight_sums.at[i] += gradient * xhat;
      bias_sums.at[i] += gradient;
      sum_g += gradient * factor;
      sum_g_xhat += gradient * factor * xhat;
    });
    const float mean_g = block_sum(sum_g, of_warps[0]) / cols;
    const float mean_g_xhat = block_sum(sum_g_xhat, of_warps[1]) / cols;
    for_each_element([&](int i, float gradient, float xhat, float factor) {
      if (Mine::col(i) < cols)
        dx[row * cols + Mine::col(i)] =
            row_rstd * (gradient * factor - mean_g - xhat * mean_g_xhat);
    });
  }
  add_to_columns(dweight, weight_sums, cols);
  add_to_columns(dbias, bias_sums, cols);
}
