// The closed form, and the sum over a block.
#pragma once

#include "black-scholes.hpp"

constexpr int warp_size = 32;
constexpr unsigned all_lanes = 0xffffffff;
constexpr int block_size = 128;
constexpr int warps = block_size / warp_size;

// All threads of the block must call this, once. Each gets the sum.
__device__ inline float block_sum(float value) {
  __shared__ float warp_sums[warps];
  for (int distance = warp_size / 2; distance > 0; distance /= 2) {
    value += __shfl_down_sync(all_lanes, value, distance);
  }
  if (threadIdx.x % warp_size == 0) warp_sums[threadIdx.x / warp_size] = value;
  __syncthreads();
  float sum = 0;
  for (const float of_warp : warp_sums) sum += of_warp;
  return sum;
}

static __global__ void closed_form_kernel(const lab::Option* options, float* calls, float* puts,
                                          int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  const auto [spot, strike, rate, volatility, years] = options[i];
  const float strike_today = strike * expf(-rate * years);
  const float spread = volatility * sqrtf(years);
  const float d1 = logf(spot / strike_today) / spread + spread / 2;
  const float d2 = d1 - spread;
  calls[i] = spot * normcdff(d1) - strike_today * normcdff(d2);
  puts[i] = strike_today * normcdff(-d2) - spot * normcdff(-d1);
}

inline void price_in_closed_form(const lab::Option* options, float* calls, float* puts, int n,
                                 cudaStream_t stream) {
  const int blocks = (n + block_size - 1) / block_size;
  closed_form_kernel<<<blocks, block_size, 0, stream>>>(options, calls, puts, n);
}
