// Two weights at a time as halves, made from their bits.
#pragma once

#include "diagonal.cuh"
#include "steps/weight_bits.cuh"

// q - 8 for the weights at places `pair` and `pair + 4`, as two halves. Bit 0 is worth 1 in the
// half 1024, which is 0x6400, and bit 4 is worth 1 in 64, which is 0x5400.
inline __device__ uint32_t levels(uint32_t word, int pair) {
  const int shift = 4 * (pair % 2);
  const uint32_t base = pair % 2 == 0 ? 0x6400'6400 : 0x5400'5400;
  const uint32_t biased = and_or(pair < 2 ? word : word >> 8, 0x000F'000F << shift, base);
  return subtract_halves(biased, base | 0x0008'0008 << shift);
}

// The elements of x for the same two places. A dot product may take its terms in any order, so x is
// rearranged to suit the weights, which are far more numerous.
inline __device__ uint32_t activations(const Activations& x, int pair) {
  return __byte_perm(x.at[pair / 2], x.at[pair / 2 + 2], pair % 2 == 0 ? 0x5410 : 0x7632);
}
