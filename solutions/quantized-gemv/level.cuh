// A weight as a float, made from its bits.
#pragma once

#include "quantized-gemv.hpp"
#include "steps/weight_bits.cuh"

// In the float 2^(23 - s), bit s of the fraction is worth 1. So q, put there as it lies in the
// word, gives 2^(23 - s) + q, and one exact subtraction leaves q - 8.
inline __device__ float level(uint32_t word, int place) {
  const int shift = 4 * (place % 4);
  const float base = 1 << (23 - shift);
  const uint32_t bits = and_or(place < 4 ? word : word >> 16, 15 << shift, __float_as_uint(base));
  return __uint_as_float(bits) - (base + lab::zero_point);
}
