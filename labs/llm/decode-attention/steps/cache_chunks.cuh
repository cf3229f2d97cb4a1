// 16 bytes of a key or a value, which one instruction loads.
#pragma once

#include <warpcamp/steps/bfloat_pairs.cuh>

/// Eight neighbouring bfloat16 values, two to a word.
struct CacheChunk {
  static constexpr int cols = 8;
  unsigned pairs[cols / 2];

  /// `from` is a multiple of 16 bytes, in an array that the kernel does not write.
  __device__ static CacheChunk at(const __nv_bfloat16* from) {
    const uint4 words = __ldg(reinterpret_cast<const uint4*>(from));
    return {words.x, words.y, words.z, words.w};
  }

  /// `col` must be known to the compiler: registers have no index.
  __device__ float operator[](int col) const {
    const float2 pair = warpcamp::steps::widen_pair(pairs[col / 2]);
    return col % 2 == 0 ? pair.x : pair.y;
  }
};
