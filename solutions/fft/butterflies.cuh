// A thread's arithmetic in one pass.
#pragma once

#include "dft.cuh"

// Multiplies a[p] by w^p. Each power is made of two about half as high, so none is more than three
// products deep, and they do not all wait for each other.
template <int radix>
__device__ void apply_powers(float2 (&a)[radix], float2 w) {
  float2 powers[radix] = {{1, 0}, w};
#pragma unroll
  for (int p = 1; p < radix; ++p) {
    if (p > 1) powers[p] = powers[p / 2] * powers[p - p / 2];
    a[p] = a[p] * powers[p];
  }
}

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
    if (done > 1) apply_powers(a, twiddle(k, radix * done));
    dft(a);
#pragma unroll
    for (int p = 0; p < radix; ++p) own[b + p * count] = a[p];
  }
}
