#include <curand_kernel.h>

#include "black-scholes.hpp"

constexpr int warp_size = 32;
constexpr unsigned all_lanes = 0xffffffff;
constexpr int block_size = 128;
constexpr int warps = block_size / warp_size;

// All threads of the block must call this, once. Each gets the sum.
__device__ float block_sum(float value) {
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

__global__ void closed_form_kernel(const lab::Option* options, float* calls, float* puts, int n) {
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

// A block for each option.
__global__ void monte_carlo_kernel(const lab::Option* options, float* estimates, int paths,
                                   unsigned long long seed) {
  const auto [spot, strike, rate, volatility, years] = options[blockIdx.x];
  const float drift = (rate - volatility * volatility / 2) * years;
  const float spread = volatility * sqrtf(years);

  const size_t subsequence = size_t{blockIdx.x} * block_size + threadIdx.x;
  curandStatePhilox4_32_10_t generator;
  curand_init(seed, subsequence, 0, &generator);
  float paid = 0;
  for (int path = threadIdx.x; path < paths; path += block_size) {
    paid += fmaxf(strike - spot * expf(drift + spread * curand_normal(&generator)), 0);
  }

  paid = block_sum(paid);
  if (threadIdx.x == 0) estimates[blockIdx.x] = expf(-rate * years) * paid / paths;
}

void lab::black_scholes(const Option* options, float* calls, float* puts, float* estimates, int n,
                        int paths, unsigned long long seed, Gpu& gpu) {
  const int blocks = (n + block_size - 1) / block_size;
  closed_form_kernel<<<blocks, block_size, 0, gpu.stream>>>(options, calls, puts, n);
  monte_carlo_kernel<<<n, block_size, 0, gpu.stream>>>(options, estimates, paths, seed);
}
