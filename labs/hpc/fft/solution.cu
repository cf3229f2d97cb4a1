#include <algorithm>

#include <warpcamp/error.hpp>

#include "complex.cuh"
#include "fft.hpp"

// exp(-2 pi i * k / length)
__device__ float2 twiddle(int k, int length) {
  float2 w;
  sincospif(-2.0F * k / length, &w.y, &w.x);
  return w;
}

// A block transforms one row.
__global__ void fft_kernel(const float2* x, float2* y, int n) {
  extern __shared__ float2 buffers[];
  float2* from = buffers;
  float2* to = buffers + n;
  for (int i = threadIdx.x; i < n; i += blockDim.x) from[i] = x[blockIdx.x * n + i];
  __syncthreads();

  // `from` holds transforms of length `done`, end to end. A pass joins them in pairs.
  for (int done = 1; done < n; done *= 2) {
    for (int j = threadIdx.x; j < n / 2; j += blockDim.x) {
      const int k = j & (done - 1);
      const float2 even = from[j];
      const float2 odd = from[j + n / 2] * twiddle(k, 2 * done);
      const int place = 2 * (j - k) + k;
      to[place] = even + odd;
      to[place + done] = even - odd;
    }
    __syncthreads();
    float2* const filled = to;
    to = from;
    from = filled;
  }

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
