#include <algorithm>

#include <warpcamp/error.hpp>

#include "complex.cuh"
#include "fft.hpp"

// A block transforms one row.
__global__ void fft_kernel(const float2* x, float2* y, int n) {
  extern __shared__ float2 buffers[];
  float2* from = buffers;
  [[maybe_unused]] float2* to = buffers + n;
  for (int i = threadIdx.x; i < n; i += blockDim.x) from[i] = x[blockIdx.x * n + i];
  __syncthreads();

  // TODO: `from` holds n transforms of length 1. Join them in pairs, from one buffer to the other,
  // until it holds one of length n. With a function for the twiddles, that is about 20 lines.

  for (int i = threadIdx.x; i < n; i += blockDim.x) y[blockIdx.x * n + i] = from[i];
}

void lab::fft(const float* x, float* y, int batch, int n, Gpu& gpu) {
  const int threads = std::min(n / 2, 256);
  const int bytes = 2 * n * sizeof(float2);
  // More than 48 KB has to be asked for.
  warpcamp::check(
      cudaFuncSetAttribute(fft_kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes));
  fft_kernel<<<batch, threads, bytes, gpu.stream>>>(reinterpret_cast<const float2*>(x),
                                                    reinterpret_cast<float2*>(y), n);
}
