// One kernel a pass, after Adinets and Merrill's Onesweep (2022). How many keys have each digit
// does not depend on their order, so one read counts them for all four passes.
#pragma once

#include <algorithm>

#include <warpcamp/error.hpp>

#include "sweep.cuh"

constexpr int counter_threads = 512;

static __global__ void __launch_bounds__(counter_threads)
    count_all_digits(const unsigned* __restrict__ in, unsigned n, Counters* counters) {
  __shared__ unsigned counts[passes][radix];
  if (owns_digit()) {
    for (auto& of_pass : counts) of_pass[threadIdx.x] = 0;
  }
  __syncthreads();
  const auto count = [&](unsigned key) {
#pragma unroll
    for (int pass = 0; pass < passes; ++pass) atomicAdd(&counts[pass][digit_of(key, pass)], 1);
  };
  const unsigned thread = blockIdx.x * counter_threads + threadIdx.x;
  for (unsigned i = thread; i < n / 4; i += gridDim.x * counter_threads) {
    const uint4 keys = reinterpret_cast<const uint4*>(in)[i];
    count(keys.x);
    count(keys.y);
    count(keys.z);
    count(keys.w);
  }
  if (thread < n % 4) count(in[n / 4 * 4 + thread]);
  __syncthreads();
  if (!owns_digit()) return;
  for (int pass = 0; pass < passes; ++pass) {
    atomicAdd(&counters->totals[pass][threadIdx.x], counts[pass][threadIdx.x]);
  }
}

template <class SweepTile, class Ranking>
void sort_in_sweeps(const unsigned* in, unsigned* out, size_t n, Gpu& gpu) {
  const int tiles = (n + SweepTile::size - 1) / SweepTile::size;
  unsigned* spare = gpu.scratch<unsigned>(n);
  const auto [statuses, counters] = empty_ledger(tiles, gpu);

  const int counter_blocks = std::min(tiles, 4 * gpu.sm_count);
  count_all_digits<<<counter_blocks, counter_threads, 0, gpu.stream>>>(in, n, counters);

  const auto kernel = sweep<SweepTile, Ranking>;
  constexpr int shared_bytes = sizeof(typename SweepTile::Shared);  // past 48 KB, it has to ask
  warpcamp::check(
      cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, shared_bytes));
  for (Pass pass{in, spare, static_cast<unsigned>(n), 0}; pass.number < passes; ++pass.number) {
    kernel<<<tiles, SweepTile::threads, shared_bytes, gpu.stream>>>(
        pass, statuses + pass.number * tiles, counters);
    pass.in = pass.out;
    pass.out = pass.out == spare ? out : spare;
  }
}
