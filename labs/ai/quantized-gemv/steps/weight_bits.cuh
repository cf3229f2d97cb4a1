// Picks a weight's bits out of its word.
#pragma once

#include <cstdint>

/// (word & mask) | bits in one instruction. The compiler takes two when both are constants.
__device__ inline uint32_t and_or(uint32_t word, uint32_t mask, uint32_t bits) {
  uint32_t result = 0;
  asm("lop3.b32 %0, %1, %2, %3, 0xEA;" : "=r"(result) : "r"(word), "r"(mask), "r"(bits));
  return result;
}
