// One kernel a pass, after Adinets and Merrill's Onesweep (2022). How many keys have each digit
// does not depend on their order, so one read counts them for all four passes. A tile learns how
// many of them lie in earlier tiles by a decoupled look-back, as in the scan's ladder.
#pragma once

#include <algorithm>

#include "sort.hpp"
#include "tile.cuh"

using LargeTile = Tile<16, 32>;
constexpr int sweeps_per_sm = 2;
constexpr int look_back_batch = 8;
constexpr int counter_threads = 512;

// What a tile has told the others about each digit. A word is 0 for nothing yet; its own count plus
// one; or, with the top bit set, the place in the output that follows its last key with that digit.
struct Status {
  unsigned words[radix];
};
constexpr unsigned is_place = 1U << 31;

// A word vouches for no other memory, which is why relaxed ordering is enough.
inline __device__ void publish(Status& status, unsigned word) {
  asm volatile("st.relaxed.gpu.u32 [%0], %1;"
               :
               : "l"(&status.words[threadIdx.x]), "r"(word)
               : "memory");
}

inline __device__ unsigned peek(const Status& status) {
  unsigned word = 0;
  asm volatile("ld.relaxed.gpu.u32 %0, [%1];"
               : "=r"(word)
               : "l"(&status.words[threadIdx.x])
               : "memory");
  return word;
}

// Where this thread's digit goes on after the tiles before `own`. statuses[0] always has a place.
// The nearest place is often a dozen tiles back, too far to go one trip to L2 at a time.
inline __device__ unsigned look_back(const Status* statuses, int own) {
  unsigned between = 0;
  for (int nearest = own - 1;; nearest -= look_back_batch) {
    unsigned words[look_back_batch];
#pragma unroll
    for (int i = 0; i < look_back_batch; ++i) words[i] = peek(statuses[max(nearest - i, 0)]);
#pragma unroll
    for (int i = 0; i < look_back_batch; ++i) {
      while (words[i] == 0) words[i] = peek(statuses[nearest - i]);
      if (words[i] >= is_place) return words[i] - is_place + between;
      between += words[i] - 1;
    }
  }
}

// What has to be zero at the start, besides the statuses.
struct Counters {
  unsigned totals[passes][radix];
  unsigned tiles_taken[passes];
};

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
__global__ void __launch_bounds__(SweepTile::threads, sweeps_per_sm)
    sweep(Pass pass, Status* statuses, Counters* counters) {
  extern __shared__ unsigned shared[];
  __shared__ int ticket;

  // Blocks may start in any order. With tickets, a block waits only for ones that have started.
  if (threadIdx.x == 0)
    ticket = static_cast<int>(atomicAdd(&counters->tiles_taken[pass.number], 1));
  __syncthreads();
  const int own = ticket;

  SweepTile tile(*reinterpret_cast<typename SweepTile::Shared*>(shared), pass,
                 own * SweepTile::size);
  // The first tile's keys start where the smaller digits' end, so it has no need to look back.
  unsigned destination = 0;
  if (own == 0)
    destination = sum_of_smaller_digits(counters->totals[pass.number][threadIdx.x % radix]);
  const unsigned count = tile.count();
  if (owns_digit()) publish(statuses[own], own == 0 ? is_place | (destination + count) : count + 1);
  tile.template sort<Ranking>();  // meanwhile, the tiles before this one publish theirs

  if (owns_digit() && own > 0) {
    destination = look_back(statuses, own);
    publish(statuses[own], is_place | (destination + count));
  }
  tile.store(destination);
}

template <class SweepTile, class Ranking>
void sort_in_sweeps(const unsigned* in, unsigned* out, size_t n, Gpu& gpu) {
  const int tiles = (n + SweepTile::size - 1) / SweepTile::size;
  unsigned* spare = gpu.scratch<unsigned>(n);
  // Side by side, so that one call clears them.
  const size_t bytes = passes * tiles * sizeof(Status) + sizeof(Counters);
  auto* statuses = reinterpret_cast<Status*>(gpu.scratch<char>(bytes));
  auto* counters = reinterpret_cast<Counters*>(statuses + passes * tiles);
  cudaMemsetAsync(statuses, 0, bytes, gpu.stream);

  const int counter_blocks = std::min(tiles, 4 * gpu.sm_count);
  count_all_digits<<<counter_blocks, counter_threads, 0, gpu.stream>>>(in, n, counters);

  const auto kernel = sweep<SweepTile, Ranking>;
  constexpr int shared_bytes = sizeof(typename SweepTile::Shared);  // past 48 KB, it has to ask
  cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, shared_bytes);
  for (Pass pass{in, spare, static_cast<unsigned>(n), 0}; pass.number < passes; ++pass.number) {
    kernel<<<tiles, SweepTile::threads, shared_bytes, gpu.stream>>>(
        pass, statuses + pass.number * tiles, counters);
    pass.in = pass.out;
    pass.out = pass.out == spare ? out : spare;
  }
}
