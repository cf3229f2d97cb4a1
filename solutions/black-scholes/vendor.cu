// The peer: cuRAND's host API fills an array with normal draws, and a kernel turns them into
// prices. That needs no device code for random numbers, but every draw goes through memory twice.
// The options go in batches, of whichever of five sizes is the fastest for the shape.
#include <curand.h>

#include <algorithm>
#include <array>
#include <map>

#include <warpcamp/lab/tuning.cuh>
#include <warpcamp/lab/vendor.hpp>

#include "closed_form.cuh"

using warpcamp::vendor::check;
using warpcamp::vendor::fastest_way;
using warpcamp::vendor::handle_on;

// A block for each option.
__global__ void payoff_kernel(const lab::Option* options, const float* draws, float* estimates,
                              int paths) {
  const auto [spot, strike, rate, volatility, years] = options[blockIdx.x];
  const float drift = (rate - volatility * volatility / 2) * years;
  const float spread = volatility * sqrtf(years);
  const float* z = draws + size_t{blockIdx.x} * paths;
  float paid = 0;
#pragma unroll 16
  for (int path = threadIdx.x; path < paths; path += block_size) {
    paid += fmaxf(strike - spot * expf(drift + spread * z[path]), 0);
  }
  paid = block_sum(paid);
  if (threadIdx.x == 0) estimates[blockIdx.x] = expf(-rate * years) * paid / paths;
}

curandStatus_t create_philox(curandGenerator_t* generator) {
  return curandCreateGenerator(generator, CURAND_RNG_PSEUDO_PHILOX4_32_10);
}

void lab::black_scholes(const Option* options, float* calls, float* puts, float* estimates, int n,
                        int paths, unsigned long long seed, Gpu& gpu) {
  price_in_closed_form(options, calls, puts, n, gpu.stream);

  // A small batch's draws stay in L2, and a large one takes fewer launches. Each holds at least one
  // option's, and cuRAND makes normal ones only in pairs.
  constexpr std::array<int, 5> batch_draws = {1 << 22, 1 << 23, 1 << 24, 1 << 26, 1 << 28};
  const auto batch_of = [&](int way) { return std::clamp(batch_draws[way] / paths, 1, n); };
  const auto draws_in = [&](int batch) { return (static_cast<size_t>(batch) * paths + 1) / 2 * 2; };
  float* draws = gpu.scratch<float>(draws_in(batch_of(batch_draws.size() - 1)));
  const auto simulate = [&](int way, cudaStream_t stream) {
    curandGenerator_t generator = handle_on(stream, create_philox, curandSetStream);
    check(curandSetPseudoRandomGeneratorSeed(generator, seed));
    check(curandSetGeneratorOffset(generator, 0));
    for (int first = 0; first < n; first += batch_of(way)) {
      const int count = std::min(batch_of(way), n - first);
      check(curandGenerateNormal(generator, draws, draws_in(count), 0, 1));
      payoff_kernel<<<count, block_size, 0, stream>>>(options + first, draws, estimates + first,
                                                      paths);
    }
  };
  static std::map<std::array<int, 2>, int> fastest;
  const auto [known, is_new] = fastest.try_emplace({n, paths});
  if (is_new) known->second = fastest_way(batch_draws.size(), simulate);
  simulate(known->second, gpu.stream);
}
