// A warp's dot products of groups of weights with x, on the tensor cores.
#pragma once

#include "quantized-gemv.hpp"

constexpr int warp_size = 32;
constexpr unsigned all_lanes = 0xffffffff;
constexpr int chunk_words = 4;
constexpr int chunk_size = chunk_words * lab::weights_per_word;
constexpr int chunks_per_group = lab::group_size / chunk_size;

// A chunk of weights, or the eight elements of x that go with one of its words.
struct alignas(16) Words {
  uint32_t at[chunk_words];
};

// All 32 lanes must call this. Lane 0 gets the sum.
inline __device__ float warp_sum(float value) {
  for (int distance = warp_size / 2; distance > 0; distance /= 2) {
    value += __shfl_down_sync(all_lanes, value, distance);
  }
  return value;
}

// (word & mask) | bits in one instruction. The compiler takes two when both are constants.
inline __device__ uint32_t and_or(uint32_t word, uint32_t mask, uint32_t bits) {
  uint32_t result = 0;
  asm("lop3.b32 %0, %1, %2, %3, 0xEA;" : "=r"(result) : "r"(word), "r"(mask), "r"(bits));
  return result;
}

inline __device__ uint32_t subtract_halves(uint32_t a, uint32_t b) {
  uint32_t result = 0;
  asm("sub.f16x2 %0, %1, %2;" : "=r"(result) : "r"(a), "r"(b));
  return result;
}

// q - 8 for the weights at `place` and `place + 4`, as two halves. Bit 0 is worth 1 in the half
// 1024, which is 0x6400, and bit 4 is worth 1 in 64, which is 0x5400.
inline __device__ uint32_t levels(uint32_t word, int place) {
  const int shift = 4 * (place % 2);
  const uint32_t base = place % 2 == 0 ? 0x6400'6400 : 0x5400'5400;
  const uint32_t biased = and_or(place < 2 ? word : word >> 8, 0x000F'000F << shift, base);
  return subtract_halves(biased, base | 0x0008'0008 << shift);
}

// The elements of x for the same two places. A dot product may take its terms in any order, so x is
// rearranged to suit the weights, which are far more numerous.
inline __device__ uint32_t activations(const Words& x, int place) {
  return __byte_perm(x.at[place / 2], x.at[place / 2 + 2], place % 2 == 0 ? 0x5410 : 0x7632);
}

// sums += A B, for A of 16 x 16 and B of 16 x 8. Each quad of lanes, 4 n to 4 n + 3, supplies rows
// n and n + 8 of A and column n of B. It gets rows n and n + 8 of the sums, two columns to a lane.
inline __device__ void mma(float (&sums)[4], const uint32_t (&a)[4], const uint32_t (&b)[2]) {
  asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 "
      "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
      : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
      : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[0]), "r"(b[1]));
}

// A quad's four chunks are one group. For each of two rows, one lane of the quad gets that group's
// dot product with x, and the others get 0. All 32 lanes must call this.
inline __device__ float2 group_dots(const Words& upper, const Words& lower,
                                    const Words (&x)[chunk_words]) {
  float sums[4] = {};
#pragma unroll
  for (int w = 0; w < chunk_words; ++w) {
#pragma unroll
    for (int place = 0; place < 4; place += 2) {
      mma(sums,
          {levels(upper.at[w], place), levels(lower.at[w], place), levels(upper.at[w], place + 1),
           levels(lower.at[w], place + 1)},
          {activations(x[w], place), activations(x[w], place + 1)});
    }
  }
  // Only the diagonal pairs a quad's weights with its own part of x. The rest is wasted.
  const unsigned quad = threadIdx.x % warp_size / 4;
  if (threadIdx.x % 4 != quad / 2) return {};
  return quad % 2 == 0 ? float2{sums[0], sums[2]} : float2{sums[1], sums[3]};
}
