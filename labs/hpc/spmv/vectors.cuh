// The dense half of conjugate gradients: a reduce and a saxpy, whose scalars stay on the device.
#pragma once

#include <warpcamp/error.hpp>
#include <warpcamp/lab/gpu.hpp>

namespace lab {

/// The quotient of two numbers in device memory. It is read only when a kernel runs, so the host
/// can pass it on before either is known.
struct Ratio {
  const double* numerator;
  const double* denominator;
  double sign = 1;

  Ratio operator-() const { return {numerator, denominator, -sign}; }

  /// A solver that has converged divides 0 by 0, and should then stand still.
  __device__ double value() const {
    return *denominator == 0 ? 0 : sign * *numerator / *denominator;
  }
};

namespace detail {

inline constexpr int vector_block_size = 256;

inline int vector_blocks(int n, const Gpu& gpu) {
  constexpr int blocks_per_sm = 4;
  const int wanted = (n + vector_block_size - 1) / vector_block_size;
  const int limit = gpu.sm_count * blocks_per_sm;
  return wanted < limit ? wanted : limit;
}

static __global__ void dot_kernel(double* result, const double* a, const double* b, int n) {
  double sum = 0;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
    sum += a[i] * b[i];
  }
  for (int distance = warpSize / 2; distance > 0; distance /= 2) {
    sum += __shfl_down_sync(0xffffffff, sum, distance);
  }
  if (threadIdx.x % warpSize == 0) atomicAdd(result, sum);
}

static __global__ void add_scaled_kernel(double* out, const double* a, Ratio factor,
                                         const double* b, int n) {
  const double scale = factor.value();
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
    out[i] = a[i] + scale * b[i];
  }
}

}  // namespace detail

/// Sets *result, in device memory, to the dot product of a and b.
inline void dot(double* result, const double* a, const double* b, int n, Gpu& gpu) {
  warpcamp::check(cudaMemsetAsync(result, 0, sizeof *result, gpu.stream));
  detail::dot_kernel<<<detail::vector_blocks(n, gpu), detail::vector_block_size, 0, gpu.stream>>>(
      result, a, b, n);
}

/// Sets out = a + factor * b. out may be a or b.
inline void add_scaled(double* out, const double* a, Ratio factor, const double* b, int n,
                       Gpu& gpu) {
  detail::add_scaled_kernel<<<detail::vector_blocks(n, gpu), detail::vector_block_size, 0,
                              gpu.stream>>>(out, a, factor, b, n);
}

}  // namespace lab
