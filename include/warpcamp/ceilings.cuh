// What the current device really delivers, measured with the timer that measures kernels.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <cstddef>

#include <warpcamp/buffer.hpp>
#include <warpcamp/device.hpp>
#include <warpcamp/error.hpp>
#include <warpcamp/timer.cuh>

namespace warpcamp {
namespace detail {

inline constexpr int fma_chains = 16;  // independent, so that none waits for the one before
inline constexpr int fma_steps = 8192;

template <class Real>
__global__ void fma_loop(Real* sums, Real scale, Real offset) {
  Real chains[fma_chains];
  for (int chain = 0; chain < fma_chains; ++chain) chains[chain] = threadIdx.x + chain;
#pragma unroll 64
  for (int step = 0; step < fma_steps; ++step) {
    for (Real& value : chains) value = value * scale + offset;
  }
  Real sum = 0;
  for (const Real value : chains) sum += value;
  sums[blockIdx.x * blockDim.x + threadIdx.x] = sum;
}

// Zeros move faster than real data on some devices.
template <class Word>
__global__ void fill_with_noise(Word* words, std::size_t count) {
  const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < count) words[i] = static_cast<Word>((i * 0x9E3779B97F4A7C15) >> 29);
}

inline constexpr MeasureOptions ceiling_options{.warm_ups = 1, .samples = 9};

}  // namespace detail

/// Bytes a second, read plus written, of a large copy within device memory. A kernel that only
/// reads can pass this by a few percent.
inline double copy_ceiling() {
  const std::size_t bytes = std::min(std::size_t{1} << 30, describe_device().memory_bytes / 16);
  Buffer<unsigned> from(bytes / sizeof(unsigned));
  Buffer<unsigned> to(from.size());
  detail::fill_with_noise<<<(from.size() + 255) / 256, 256>>>(from.data(), from.size());
  const auto copy = [&](cudaStream_t stream) {
    check(cudaMemcpyAsync(to.data(), from.data(), to.bytes(), cudaMemcpyDeviceToDevice, stream));
  };
  return measure(copy, detail::ceiling_options).per_second(2.0 * to.bytes());
}

/// Floating-point operations a second in float or double, a fused multiply-add counting as two.
template <class Real>
double arithmetic_ceiling() {
  constexpr int threads = 256;
  const int blocks = describe_device().sm_count * 16;
  Buffer<Real> sums(blocks * threads);
  const auto compute = [&](cudaStream_t stream) {
    detail::fma_loop<<<blocks, threads, 0, stream>>>(sums.data(), Real(0.999), Real(0.001));
  };
  const double flops = 2.0 * detail::fma_chains * detail::fma_steps * sums.size();
  return measure(compute, detail::ceiling_options).per_second(flops);
}

/// Bytes a second from pinned host memory to the device.
inline double upload_ceiling() {
  PinnedBuffer<char> from(std::size_t{64} << 20);
  Buffer<char> to(from.size());
  const auto upload = [&](cudaStream_t stream) {
    check(cudaMemcpyAsync(to.data(), from.data(), to.bytes(), cudaMemcpyHostToDevice, stream));
  };
  return measure(upload, detail::ceiling_options).per_second(to.bytes());
}

}  // namespace warpcamp
