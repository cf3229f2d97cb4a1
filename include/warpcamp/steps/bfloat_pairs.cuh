// Two neighbouring bfloat16 values in one word, as a wide load or store has them. The one at the
// lower address is in the low 16 bits.
#pragma once

#include <cuda_bf16.h>

namespace warpcamp::steps {

/// Exact: a bfloat16 is the upper half of a float.
__device__ inline float2 widen_pair(unsigned pair) {
  return {__uint_as_float(pair << 16), __uint_as_float(pair & 0xffff0000)};
}

/// Rounds each to the nearest bfloat16.
__device__ inline unsigned narrow_pair(float first, float second) {
  const __nv_bfloat162_raw pair = __floats2bfloat162_rn(first, second);
  return pair.x | static_cast<unsigned>(pair.y) << 16;
}

}  // namespace warpcamp::steps
