// The backward pass. A block takes many rows and a thread keeps its columns, so the sums for
// dweight and dbias grow in registers.
#pragma once

#include <algorithm>
#include <cmath>

#include "row_share.cuh"

// This stays at a width of 1. It has little to gain, and was slower with vectors.
template <int floats>
__global__ void __launch_bounds__(most_threads)
    backward_kernel(const float* __restrict__ dy, const float* __restrict__ x,
                    const float* __restrict__ weight, const float* __restrict__ mean,
                    const float* __restrict__ rstd, float* __restrict__ dx, float* dweight,
                    float* dbias, int rows, int cols) {
  using Mine = Share<1, floats>;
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

  weight_sums.add_to(dweight, cols);
  bias_sums.add_to(dbias, cols);
}

// The longest rows' sums fill half of a multiprocessor's registers. The row itself does not fit
// beside them, so it is read twice, the second time from a cache.
static __global__ void __launch_bounds__(most_threads)
    long_backward_kernel(const float* __restrict__ dy, const float* __restrict__ x,
                         const float* __restrict__ weight, const float* __restrict__ mean,
                         const float* __restrict__ rstd, float* __restrict__ dx, float* dweight,
                         float* dbias, int rows, int cols) {
  using Mine = Share<1, most_floats>;
  using Part = Share<1, 4>;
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
  weight_sums.add_to(dweight, cols);
  bias_sums.add_to(dbias, cols);
}

inline void backward_in_one_pass(const float* dy, const float* x, const float* weight,
                                 const float* mean, const float* rstd, float* dx, float* dweight,
                                 float* dbias, int rows, int cols, Gpu& gpu) {
  const int floats = cols <= 4 * most_threads ? 4 : cols <= 8 * most_threads ? 8 : most_floats;
  const auto kernel = floats == 4   ? backward_kernel<4>
                      : floats == 8 ? backward_kernel<8>
                                    : long_backward_kernel;
  const int threads = threads_for(cols, floats);

  // Each block ends with an atomic for every column, so launch no more than can run at once. Those
  // take turns, a block's for about a hundredth as long as a row takes, and the sum of the two
  // waits is least where they are equal.
  int blocks_per_sm = 0;
  cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks_per_sm, kernel, threads, 0);
  const int blocks =
      std::min({rows, gpu.sm_count * blocks_per_sm, static_cast<int>(std::sqrt(100.0 * rows))});
  cudaMemsetAsync(dweight, 0, cols * sizeof(float), gpu.stream);
  cudaMemsetAsync(dbias, 0, cols * sizeof(float), gpu.stream);
  kernel<<<blocks, threads, 0, gpu.stream>>>(dy, x, weight, mean, rstd, dx, dweight, dbias, rows,
                                             cols);
}
