// The forward pass reads each row once.
#pragma once

#include "row_share.cuh"

// Mine is the Share that a thread holds.
template <class Mine>
__global__ void __launch_bounds__(most_threads)
    forward_kernel(const float* __restrict__ x, const float* __restrict__ weight,
                   const float* __restrict__ bias, float* __restrict__ y, float* mean, float* rstd,
                   int cols) {
  __shared__ float of_warps[2][warp_size];
  const int row = blockIdx.x;
  Mine values = Mine::of(x + row * cols, cols);

  float sum = 0;
#pragma unroll
  for (const float value : values.at) sum += value;
  const float row_mean = block_sum(sum, of_warps[0]) / cols;

  float squares = 0;
#pragma unroll
  for (int i = 0; i < Mine::size; ++i) {
    values.at[i] -= row_mean;
    if (Mine::exists(i, cols)) squares += values.at[i] * values.at[i];
  }
  const float variance = block_sum(squares, of_warps[1]) / cols;
  const float row_rstd = rsqrtf(variance + lab::epsilon);

  const Mine weights = Mine::of(weight, cols);
  const Mine biases = Mine::of(bias, cols);
#pragma unroll
  for (int i = 0; i < Mine::size; ++i) {
    values.at[i] = values.at[i] * row_rstd * weights.at[i] + biases.at[i];
  }
  values.store_to(y + row * cols, cols);
  if (threadIdx.x == 0) {
    mean[row] = row_mean;
    rstd[row] = row_rstd;
  }
}
