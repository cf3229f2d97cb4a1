#pragma once

#include <cuda_bf16.h>

#include <warpcamp/lab/gpu.hpp>

namespace lab {

/// Attention for the newest token of each of `batch` sequences.
///
///     q, out                   batch x heads x head_size
///     key_cache, value_cache   batch x kv_heads x capacity x head_size
///     lengths                  batch, each from 1 to capacity
///
/// heads is a multiple of kv_heads, and head h uses the keys and values of kv head
/// h / (heads / kv_heads). For each head, with j from 0 to its sequence's length - 1:
///
///     score[j] = dot(q, key[j]) / sqrt(head_size)
///     out      = the sum of softmax(score)[j] * value[j]
///
/// Past a length, the caches may hold anything, NaN included. Scores can be in the hundreds, of
/// either sign. Keep sums in float, and 16 bits or more of each query and weight.
///
/// All are separate device arrays, row-major, that start on a multiple of 16 bytes and have fewer
/// than 2^31 elements. head_size is 64 or 128, batch is at most 65,535, heads at most 256 and
/// capacity at most 131,072. All work goes to gpu.stream, and the host does not wait for it.
void decode_attention(const float* q, const __nv_bfloat16* key_cache,
                      const __nv_bfloat16* value_cache, const int* lengths, float* out, int batch,
                      int heads, int kv_heads, int head_size, int capacity, Gpu& gpu);

}  // namespace lab
