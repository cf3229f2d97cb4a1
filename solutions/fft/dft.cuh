// Transforms of 2, 4 or 8 points that never leave a thread's registers.
#pragma once

#include "complex.cuh"

// exp(-2 pi i * k / length)
__device__ inline float2 twiddle(int k, int length) {
  float2 w;
  sincospif(-2.0F * k / length, &w.y, &w.x);
  return w;
}

// a * twiddle(eighths, 8). The compiler may not drop a product with 0, as that can be NaN.
__device__ inline float2 turned(float2 a, int eighths) {
  constexpr float root_half = 0.70710678F;
  if (eighths % 2 == 1) a = {(a.x + a.y) * root_half, (a.y - a.x) * root_half};
  return eighths >= 2 ? float2{a.y, -a.x} : a;
}

template <int radix>
__device__ void dft(float2 (&a)[radix]) {
  if constexpr (radix > 1) {
    float2 even[radix / 2];
    float2 odd[radix / 2];
#pragma unroll
    for (int k = 0; k < radix / 2; ++k) {
      even[k] = a[2 * k];
      odd[k] = a[2 * k + 1];
    }
    dft(even);
    dft(odd);
#pragma unroll
    for (int k = 0; k < radix / 2; ++k) {
      const float2 term = turned(odd[k], k * 8 / radix);
      a[k] = even[k] + term;
      a[k + radix / 2] = even[k] - term;
    }
  }
}

// What is left of n for the last pass, when all the others have the radix `points`.
__host__ __device__ constexpr int last_radix(int n, int points) {
  return n <= points ? n : last_radix(n / points, points);
}
