// Eight neighbouring weights, which one instruction loads, and the eight floats that they meet.
#pragma once

#include <warpcamp/steps/bfloat_pairs.cuh>
#include <warpcamp/steps/pack.cuh>

/// They stay in four registers until they are used.
struct EightWeights {
  unsigned pairs[4];

  /// `from` is a multiple of 16 bytes. A weight is read once a step, so caches drop it first.
  __device__ static EightWeights at(const __nv_bfloat16* from) {
    const uint4 words = __ldcs(reinterpret_cast<const uint4*>(from));
    return {words.x, words.y, words.z, words.w};
  }

  /// `i` must be known to the compiler: registers have no index.
  __device__ float operator[](int i) const {
    const float2 pair = warpcamp::steps::widen_pair(pairs[i / 2]);
    return i % 2 == 0 ? pair.x : pair.y;
  }
};

struct EightFloats {
  warpcamp::steps::Pack<4> fours[2];

  /// `from` is a multiple of 16 bytes.
  __device__ static EightFloats at(const float* from) {
    return {warpcamp::steps::load_pack<4>(from), warpcamp::steps::load_pack<4>(from + 4)};
  }

  __device__ float& operator[](int i) { return fours[i / 4].at[i % 4]; }
  __device__ float operator[](int i) const { return fours[i / 4].at[i % 4]; }
};
