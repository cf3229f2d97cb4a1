// The peer: cuFFT, with one plan for the whole batch.
#include <cufft.h>

#include <map>
#include <utility>

#include <warpcamp/lab/vendor.hpp>

#include "fft.hpp"

using warpcamp::vendor::check;

// Planning takes milliseconds, so it is done once for a shape, in the call that warms up. The plans
// are never destroyed, as CUDA may shut down before static objects do.
static cufftHandle plan_for(int batch, int n) {
  static std::map<std::pair<int, int>, cufftHandle> plans;
  if (!plans.contains({batch, n})) {
    cufftHandle plan = 0;
    check(cufftPlanMany(&plan, 1, &n, nullptr, 1, n, nullptr, 1, n, CUFFT_C2C, batch));
    plans[{batch, n}] = plan;
  }
  return plans.at({batch, n});
}

void lab::fft(const float* x, float* y, int batch, int n, Gpu& gpu) {
  const cufftHandle plan = plan_for(batch, n);
  check(cufftSetStream(plan, gpu.stream));
  // Its signature also serves transforms in place. Out of place, it leaves the input alone.
  auto* input = reinterpret_cast<cufftComplex*>(const_cast<float*>(x));
  check(cufftExecC2C(plan, input, reinterpret_cast<cufftComplex*>(y), CUFFT_FORWARD));
}
