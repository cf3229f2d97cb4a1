// The backward pass. A block takes many rows and a thread keeps its columns, so the sums for
// dweight and dbias grow in registers.
#pragma once

#include <algorithm>
#include <cmath>

#include <warpcamp/error.hpp>

#include "row_share.cuh"

template <int floats>
__device__ void add_to_columns(float* totals, const Share<floats>& sums, int cols) {
#pragma unroll
  for (int i = 0; i < floats; ++i) {
    if (Share<floats>::exists(i, cols)) atomicAdd(&totals[Share<floats>::col(i)], sums.at[i]);
  }
}

template <int floats>
__global__ void __launch_bounds__(most_threads)
    backward_kernel(const float* __restrict__ dy, const float* __restrict__ x,
                    const float* __restrict__ weight, const float* __restrict__ mean,
                    const float* __restrict__ rstd, float* __restrict__ dx, float* dweight,
                    float* dbias, int rows, int cols) {
  using Mine = Share<floats>;
  __shared__ float of_warps[2][warp_size];
  const Mine weights = Mine::of(weight, cols);
  Mine weight_sums{};
  Mine bias_sums{};

  for (int row = blockIdx.x; row < rows; row += gridDim.x) {
    Mine g = Mine::of(dy + row * cols, cols);
    Mine xhat = Mine::of(x + row * cols, cols);
    const float row_mean = mean[row];
    const float row_rstd = rstd[row];

    float sum_g = 0;
    float sum_g_xhat = 0;
#pragma unroll
    for (int i = 0; i < floats; ++i) {
      xhat.at[i] = (xhat.at[i] - row_mean) * row_rstd;
      weight_sums.at[i] += g.at[i] * xhat.at[i];
      bias_sums.at[i] += g.at[i];
      g.at[i] *= weights.at[i];
      sum_g += g.at[i];
      sum_g_xhat += g.at[i] * xhat.at[i];
    }
    const float mean_g = block_sum(sum_g, of_warps[0]) / cols;
    const float mean_g_xhat = block_sum(sum_g_xhat, of_warps[1]) / cols;

#pragma unroll
    for (int i = 0; i < floats; ++i) {
      g.at[i] = row_rstd * (g.at[i] - mean_g - xhat.at[i] * mean_g_xhat);
    }
    g.store_to(dx + row * cols, cols);
  }

  add_to_columns(dweight, weight_sums, cols);
  add_to_columns(dbias, bias_sums, cols);
}

// Each block ends with an atomic for every column, so launch no more than can run at once. The
// atomics take turns, a block's for about a hundredth as long as a row takes, and the sum of the
// two waits is least where they are equal.
inline int blocks_for(auto kernel, int threads, int rows, const Gpu& gpu) {
  int blocks_per_sm = 0;
  warpcamp::check(
      cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks_per_sm, kernel, threads, 0));
  return std::min({rows, gpu.sm_count * blocks_per_sm, static_cast<int>(std::sqrt(100.0 * rows))});
}
