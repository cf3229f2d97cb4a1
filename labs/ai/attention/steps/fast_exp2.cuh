// The GPU's own exponential.
#pragma once

/// 2 to the power of x, in one instruction. exp2f takes more, to keep results below 2^-126, which
/// this gives as 0.
__device__ inline float fast_exp2(float x) {
  asm("ex2.approx.ftz.f32 %0, %0;" : "+f"(x));
  return x;
}
