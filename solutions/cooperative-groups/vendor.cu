// The peer: the length from CUB or from cuBLAS, whichever is the faster for this n, and then CUB's
// transform. The length stays on the device, so the host waits for nothing.
#include <cublas_v2.h>
#include <thrust/iterator/transform_output_iterator.h>

#include <cub/device/device_reduce.cuh>
#include <cub/device/device_transform.cuh>
#include <map>

#include <warpcamp/lab/tuning.cuh>
#include <warpcamp/lab/vendor.hpp>

#include "cooperative-groups.hpp"

namespace vendor = warpcamp::vendor;

// CUB is given whole vectors, as the contract allows, so that its loads are as wide as the rungs'.
struct SquaresOf {
  __device__ float operator()(float4 v) const {
    return v.x * v.x + v.y * v.y + v.z * v.z + v.w * v.w;
  }
};

struct Root {
  __device__ float operator()(float squares) const { return sqrtf(squares); }
};

struct Divide {
  const float* length;

  __device__ float4 operator()(float4 v) const {
    const float by = __fdividef(1, *length);
    return {v.x * by, v.y * by, v.z * by, v.w * by};
  }
};

void lab::cooperative_groups(const float* x, float* y, float* length, size_t n, Gpu& gpu) {
  const auto* x4 = reinterpret_cast<const float4*>(x);
  const auto vectors = static_cast<std::int64_t>(n / 4);
  size_t bytes = 0;  // without storage, the call only says how much it needs
  const auto cub_length = [&](void* storage, cudaStream_t stream) {
    warpcamp::check(cub::DeviceReduce::TransformReduce(
        storage, bytes, x4, thrust::make_transform_output_iterator(length, Root{}), vectors,
        cuda::std::plus{}, SquaresOf{}, 0.0F, stream));
  };
  cub_length(nullptr, gpu.stream);
  void* storage = gpu.scratch<char>(bytes);

  const auto run = [&](int way, cudaStream_t stream) {
    if (way == 0) {
      cub_length(storage, stream);
    } else {
      cublasHandle_t blas = vendor::handle_on(stream, cublasCreate, cublasSetStream);
      vendor::check(cublasSetPointerMode(blas, CUBLAS_POINTER_MODE_DEVICE));
      vendor::check(cublasSnrm2_64(blas, 4 * vectors, x, 1, length));
    }
    warpcamp::check(cub::DeviceTransform::Transform(x4, reinterpret_cast<float4*>(y), vectors,
                                                    Divide{length}, stream));
  };
  static std::map<size_t, int> fastest;
  const auto [known, is_new] = fastest.try_emplace(n);
  if (is_new) known->second = vendor::fastest_way(2, run);
  run(known->second, gpu.stream);
}
