// Arithmetic on the four elements of a float4, for which CUDA has no operators.
#pragma once

__device__ inline float max_of(float4 v) { return fmaxf(fmaxf(v.x, v.y), fmaxf(v.z, v.w)); }
__device__ inline float sum_of(float4 v) { return (v.x + v.y) + (v.z + v.w); }

/// exp(element - maximum), for each element.
__device__ inline float4 exp_below(float4 v, float maximum) {
  return {__expf(v.x - maximum), __expf(v.y - maximum), __expf(v.z - maximum),
          __expf(v.w - maximum)};
}

__device__ inline float4 scaled(float4 v, float scale) {
  return {v.x * scale, v.y * scale, v.z * scale, v.w * scale};
}
