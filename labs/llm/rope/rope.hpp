#pragma once

#include <cuda_bf16.h>

#include <warpcamp/lab/gpu.hpp>

namespace lab {

/// Turns each token's queries and keys by its position, and files its keys and values in the cache.
///
///     q                        tokens x heads x head_size, turned in place
///     k, v                     tokens x kv_heads x head_size
///     positions                tokens, all different, from 0 to capacity - 1
///     frequencies              head_size / 2, from 0 to 1
///     key_cache, value_cache   kv_heads x capacity x head_size
///
/// In each head x of q and of k, for every i below half = head_size / 2:
///
///     angle        = positions[token] * frequencies[i], rounded to float
///     x'[i]        = x[i] * cos(angle) - x[i + half] * sin(angle)
///     x'[i + half] = x[i] * sin(angle) + x[i + half] * cos(angle)
///
/// The turned k and the plain v go to cache[kv_head][positions[token]], rounded to the nearest
/// bfloat16. The rest of the caches stays as it is.
///
/// All are separate device arrays, row-major, that start on a multiple of 16 bytes and have fewer
/// than 2^31 elements. head_size is 64 or 128, heads and kv_heads are at most 256, and capacity is
/// at most 131,072. All work goes to gpu.stream, and the host does not wait for it.
void rope(float* q, const float* k, const float* v, const int* positions, const float* frequencies,
          __nv_bfloat16* key_cache, __nv_bfloat16* value_cache, int tokens, int heads, int kv_heads,
          int head_size, int capacity, Gpu& gpu);

}  // namespace lab
