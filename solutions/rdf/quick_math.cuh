// Stand-ins for sqrtf and for a cast to int, as accurate as the bins need.
#pragma once

// A float of this size has no bits left for a fraction, so adding it rounds to a whole number.
constexpr float rounder = 0x1.8p23F;

__device__ inline float approximate_sqrt(float value) {
  float root = 0;
  asm("sqrt.approx.ftz.f32 %0, %1;" : "=f"(root) : "f"(value));
  return root;
}

// After the addition, the whole part is in the float's lowest bits.
__device__ inline int whole_part(float value) {
  return __float_as_int(__fadd_rd(value, rounder)) - __float_as_int(rounder);
}
