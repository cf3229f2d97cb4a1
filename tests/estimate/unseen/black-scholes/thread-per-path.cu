// A thread and a fresh generator for each path, with a shuffle sum and an atomic for each warp.
#include "black-scholes.hpp"

#include <curand_kernel.h>

__global__ void formula(const lab::Option* options, float* calls, float* puts, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  lab::Option o = options[i];
  float k = o.strike * expf(-o.rate * o.years), s = o.volatility * sqrtf(o.years);
  float d1 = logf(o.spot / k) / s + s / 2, d2 = d1 - s;
  calls[i] = o.spot * normcdff(d1) - k * normcdff(d2);
  puts[i] = k * normcdff(-d2) - o.spot * normcdff(-d1);
}

__global__ void simulate(const lab::Option* options, double* sums, int paths,
                         unsigned long long seed) {
  int p = blockIdx.y * blockDim.x + threadIdx.x;
  lab::Option o = options[blockIdx.x];
  float paid = 0;
  if (p < paths) {
    curandStatePhilox4_32_10_t state;
    curand_init(seed, (size_t)blockIdx.x * paths + p, 0, &state);
    float z = curand_normal(&state);
    float price = o.spot * expf((o.rate - o.volatility * o.volatility / 2) * o.years +
                                o.volatility * sqrtf(o.years) * z);
    paid = expf(-o.rate * o.years) * fmaxf(o.strike - price, 0);
  }
  for (int d = 16; d > 0; d /= 2) paid += __shfl_down_sync(0xffffffff, paid, d);
  if (threadIdx.x % 32 == 0) atomicAdd(&sums[blockIdx.x], (double)paid);
}

__global__ void average(const double* sums, float* estimates, int n, int paths) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) estimates[i] = sums[i] / paths;
}

void lab::black_scholes(const Option* options, float* calls, float* puts, float* estimates, int n,
                        int paths, unsigned long long seed, Gpu& gpu) {
  double* sums = gpu.scratch<double>(n);
  cudaMemsetAsync(sums, 0, n * sizeof(double), gpu.stream);
  formula<<<(n + 127) / 128, 128, 0, gpu.stream>>>(options, calls, puts, n);
  simulate<<<dim3(n, (paths + 511) / 512), 512, 0, gpu.stream>>>(options, sums, paths, seed);
  average<<<(n + 127) / 128, 128, 0, gpu.stream>>>(sums, estimates, n, paths);
}
