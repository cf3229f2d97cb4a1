// A warp for each option, making normals from uniforms with the inverse distribution function.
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

__global__ void simulate(const lab::Option* options, float* estimates, int n, int paths,
                         unsigned long long seed) {
  int id = blockIdx.x * blockDim.x + threadIdx.x;
  int i = id / 32, lane = id % 32;
  if (i >= n) return;
  lab::Option o = options[i];
  float drift = (o.rate - o.volatility * o.volatility / 2) * o.years;
  float spread = o.volatility * sqrtf(o.years);
  curandStatePhilox4_32_10_t state;
  curand_init(seed, id, 0, &state);
  float sum = 0;
  for (int p = lane; p < paths; p += 32) {
    float z = normcdfinvf(fminf(curand_uniform(&state), 0.99999994f));
    sum += fmaxf(o.strike - o.spot * expf(drift + spread * z), 0);
  }
  for (int d = 16; d > 0; d /= 2) sum += __shfl_down_sync(0xffffffff, sum, d);
  if (lane == 0) estimates[i] = expf(-o.rate * o.years) * sum / paths;
}

void lab::black_scholes(const Option* options, float* calls, float* puts, float* estimates, int n,
                        int paths, unsigned long long seed, Gpu& gpu) {
  formula<<<(n + 127) / 128, 128, 0, gpu.stream>>>(options, calls, puts, n);
  simulate<<<(n + 7) / 8, 256, 0, gpu.stream>>>(options, estimates, n, paths, seed);
}
