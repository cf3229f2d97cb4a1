// The totals that a pass needs before its first tile can start.
#pragma once

#include <algorithm>

#include "look_back.cuh"

static __global__ void count_digits_kernel(Pass pass, Counters* counters) {
  __shared__ unsigned counts[radix];
  counts[threadIdx.x] = 0;
  __syncthreads();
#pragma unroll 16
  for (unsigned i = blockIdx.x * radix + threadIdx.x; i < pass.n; i += gridDim.x * radix) {
    atomicAdd(&counts[digit_of(__ldg(&pass.in[i]), pass.number)], 1);
  }
  __syncthreads();
  atomicAdd(&counters->totals[pass.number][threadIdx.x], counts[threadIdx.x]);
}

inline void count_digits(const Pass& pass, Counters* counters, Gpu& gpu) {
  constexpr int keys_per_block = 16 * radix;  // at least, as each block ends with 256 atomics
  const int blocks = std::min<int>(1 + (pass.n - 1) / keys_per_block, 8 * gpu.sm_count);
  count_digits_kernel<<<blocks, radix, 0, gpu.stream>>>(pass, counters);
}
