// A thread for each option runs all of its paths, in double.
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
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  lab::Option o = options[i];
  curandStatePhilox4_32_10_t state;
  curand_init(seed, i, 0, &state);
  double sum = 0;
  for (int p = 0; p < paths; p++) {
    double z = curand_normal(&state);
    double price = o.spot * exp((o.rate - 0.5 * o.volatility * o.volatility) * o.years +
                                o.volatility * sqrt((double)o.years) * z);
    if (price < o.strike) sum += o.strike - price;
  }
  estimates[i] = exp(-1.0 * o.rate * o.years) * sum / paths;
}

void lab::black_scholes(const Option* options, float* calls, float* puts, float* estimates, int n,
                        int paths, unsigned long long seed, Gpu& gpu) {
  formula<<<(n + 127) / 128, 128, 0, gpu.stream>>>(options, calls, puts, n);
  simulate<<<(n + 127) / 128, 128, 0, gpu.stream>>>(options, estimates, n, paths, seed);
}
