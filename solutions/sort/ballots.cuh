// A match is slow when the lanes hold many different digits. A vote takes the same short time
// whatever they hold.
#pragma once

#include "ranks.cuh"

// The lanes whose `bit` is zero if this lane's is, and not if it is not. From the same in C++, nvcc
// makes twice the instructions.
inline __device__ unsigned lanes_that_agree(unsigned bit) {
  unsigned lanes = 0;
  asm volatile(
      "{ .reg .pred set;"
      "  setp.ne.u32 set, %1, 0;"
      "  vote.sync.ballot.b32 %0, set, 0xffffffff;"
      "  @!set not.b32 %0, %0; }"
      : "=r"(lanes)
      : "r"(bit));
  return lanes;
}

// A lane's peers are those that voted as it did on each of the digit's bits.
struct ByBallots {
  static __device__ unsigned take_place(unsigned* next, unsigned key, int pass) {
    const unsigned digit = digit_of(key, pass);
    unsigned peers = all_lanes;
#pragma unroll
    for (int bit = 0; bit < digit_bits; ++bit) peers &= lanes_that_agree(digit & 1U << bit);
    return place_among(peers, next[digit]);
  }
};
