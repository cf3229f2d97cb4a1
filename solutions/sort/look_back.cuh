// A tile learns how many keys with each digit lie in earlier tiles by a decoupled look-back, as in
// the scan's steps, with a thread for each of the 256 sums.
#pragma once

#include <warpcamp/error.hpp>

#include "sort.hpp"
#include "tile.cuh"

constexpr int look_back_batch = 8;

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

struct Ledger {
  Status* statuses;  // one for each tile of each pass
  Counters* counters;
};

inline Ledger empty_ledger(int tiles, Gpu& gpu) {
  // Side by side, so that one call clears them.
  const size_t bytes = passes * tiles * sizeof(Status) + sizeof(Counters);
  auto* statuses = reinterpret_cast<Status*>(gpu.scratch<char>(bytes));
  auto* counters = reinterpret_cast<Counters*>(statuses + passes * tiles);
  warpcamp::check(cudaMemsetAsync(statuses, 0, bytes, gpu.stream));
  return {statuses, counters};
}
