// The kernel, with a block for each row. These two are the halves of a pass.
#pragma once

#include "dft.cuh"
#include "fft.hpp"

template <int n, int radix, int points>
__device__ void butterflies(float2 (&own)[points], unsigned thread, int done);
template <int n, int points>
__device__ void exchange(float2 (&own)[points], float2* row, unsigned thread, int done);

template <int n, int points>
__global__ void __launch_bounds__(n / points) fft_kernel(const float2* x, float2* y) {
  __shared__ float2 row[n];
  const int first = blockIdx.x * n + threadIdx.x;
  float2 own[points];
#pragma unroll
  for (int m = 0; m < points; ++m) own[m] = x[first + m * (n / points)];

  constexpr int last = last_radix(n, points);
#pragma unroll
  for (int done = 1; done < n / last; done *= points) {
    butterflies<n, points>(own, threadIdx.x, done);
    exchange<n>(own, row, threadIdx.x, done);
  }
  // The last pass's results belong where its points came from.
  butterflies<n, last>(own, threadIdx.x, n / last);
#pragma unroll
  for (int m = 0; m < points; ++m) y[first + m * (n / points)] = own[m];
}

// Doubles n until it is the length, so that there is a kernel for each.
template <int n = 2>
void launch(const float2* x, float2* y, int batch, int length, cudaStream_t stream) {
  if constexpr (n < lab::max_length) {
    if (n < length) return launch<2 * n>(x, y, batch, length, stream);
  }
  constexpr int points = n < 8 ? n : 8;
  fft_kernel<n, points><<<batch, n / points, 0, stream>>>(x, y);
}
