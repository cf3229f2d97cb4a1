// How the threads of a row trade their points between passes.
#pragma once

// Sixteen float2 fill the banks, so an index's bits 0 to 3 choose its bank. In every access, the
// bits that differ between 16 neighbouring lanes give 16 different results here.
__device__ inline unsigned swizzled(unsigned index) { return index ^ (index / 8 % 16); }

// Stores a pass's results in their places in the row, and loads the thread's points of the next.
template <int n, int points>
__device__ void exchange(float2 (&own)[points], float2* row, unsigned thread, int done) {
  const unsigned k = thread % done;
  const unsigned place = points * (thread - k) + k;
  if (done > 1) __syncthreads();  // Others may still be loading from the last exchange.
#pragma unroll
  for (int p = 0; p < points; ++p) row[swizzled(place + p * done)] = own[p];
  __syncthreads();
#pragma unroll
  for (int m = 0; m < points; ++m) own[m] = row[swizzled(thread + m * (n / points))];
}
