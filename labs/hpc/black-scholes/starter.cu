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
  const lab::Option option = options[i];
  // TODO: these would be the prices if the option ended today. About 6 lines.
  calls[i] = fmaxf(option.spot - option.strike, 0);
  puts[i] = fmaxf(option.strike - option.spot, 0);
}

// A block for each option.
__global__ void monte_carlo_kernel(const lab::Option* options, float* estimates, int paths,
                                   unsigned long long seed) {
  float paid = 0;
  // TODO: give this thread a generator of its own, and add up what the put pays on the thread's
  // share of the paths, in today's money. About 10 lines.

  paid = block_sum(paid);
  if (threadIdx.x == 0) estimates[blockIdx.x] = paid / paths;
}

void lab::black_scholes(const Option* options, float* calls, float* puts, float* estimates, int n,
                        int paths, unsigned long long seed, Gpu& gpu) {
  const int blocks = (n + block_size - 1) / block_size;
  closed_form_kernel<<<blocks, block_size, 0, gpu.stream>>>(options, calls, puts, n);
  monte_carlo_kernel<<<n, block_size, 0, gpu.stream>>>(options, estimates, paths, seed);
}
