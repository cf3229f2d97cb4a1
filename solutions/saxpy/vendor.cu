// The peer: CUB's element-wise transform, or Thrust's in toolkits whose CUB has none.
#include <cub/version.cuh>

#if CUB_VERSION >= 200800
#include <cub/device/device_transform.cuh>
#else
#include <thrust/execution_policy.h>
#include <thrust/transform.h>
#endif

#include <warpcamp/error.hpp>

#include "saxpy.hpp"

struct ScaleAndAdd {
  float a;
  __host__ __device__ float operator()(float x, float y) const { return a * x + y; }
};

void lab::saxpy(float a, const float* x, float* y, size_t n, Gpu& gpu) {
#if CUB_VERSION >= 200800
  const auto inputs = cuda::std::make_tuple(x, y);
  const auto count = static_cast<ptrdiff_t>(n);
  // CUB 3.0 fits its tile to the first input it sees and keeps it for good, so one tiny call would
  // slow every later one by a fifth. Small inputs take its other entry point.
  if (n < 65536) {
    warpcamp::check(cub::DeviceTransform::TransformStableArgumentAddresses(
        inputs, y, count, ScaleAndAdd{a}, gpu.stream));
  } else {
    warpcamp::check(cub::DeviceTransform::Transform(inputs, y, count, ScaleAndAdd{a}, gpu.stream));
  }
#else
  thrust::transform(thrust::cuda::par_nosync.on(gpu.stream), x, x + n, y, y, ScaleAndAdd{a});
#endif
}
