// Keep eight points in each thread's registers, and do three levels there at once. A row of 4,096
// then goes through shared memory 3 times, and not 13.
#include "fft.hpp"
#include "passes.cuh"

// Joins transforms of length `done`, `radix` at a time. own[m] is point thread + m * threads of the
// row, so the points of a butterfly, which are n / radix apart, all belong to one thread.
template <int n, int radix, int points>
__device__ void butterflies(float2 (&own)[points], unsigned thread, int done) {
  constexpr int count = points / radix;
#pragma unroll
  for (int b = 0; b < count; ++b) {
    const int k = (thread + b * (n / points)) % done;
    float2 a[radix];
#pragma unroll
    for (int p = 0; p < radix; ++p) a[p] = own[b + p * count];
#pragma unroll
    for (int p = 1; p < radix && done > 1; ++p) a[p] = a[p] * twiddle(p * k, radix * done);
    dft(a);
#pragma unroll
    for (int p = 0; p < radix; ++p) own[b + p * count] = a[p];
  }
}

// Stores a pass's results in their places in the row, and loads the thread's points of the next.
template <int n, int points>
__device__ void exchange(float2 (&own)[points], float2* row, unsigned thread, int done) {
  const unsigned k = thread % done;
  const unsigned place = points * (thread - k) + k;
  if (done > 1) __syncthreads();  // Others may still be loading from the last exchange.
#pragma unroll
  for (int p = 0; p < points; ++p) row[place + p * done] = own[p];
  __syncthreads();
#pragma unroll
  for (int m = 0; m < points; ++m) own[m] = row[thread + m * (n / points)];
}

void lab::fft(const float* x, float* y, int batch, int n, Gpu& gpu) {
  launch(reinterpret_cast<const float2*>(x), reinterpret_cast<float2*>(y), batch, n, gpu.stream);
}
