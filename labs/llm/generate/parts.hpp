// The functions of four earlier labs, whose headers have their contracts. Each is your own highest
// passing file of that lab, or else the course's, and every check says which.
#pragma once

#include <cuda_bf16.h>

#include <warpcamp/lab/part.hpp>

namespace lab {

inline void rmsnorm(const float* x, float* residual, const __nv_bfloat16* weight, float* out,
                    int rows, int cols, float epsilon, Gpu& gpu) {
  warpcamp::harness::call_part("rmsnorm", gpu, x, residual, weight, out, rows, cols, epsilon);
}

inline void rope(float* q, const float* k, const float* v, const int* positions,
                 const float* frequencies, __nv_bfloat16* key_cache, __nv_bfloat16* value_cache,
                 int tokens, int heads, int kv_heads, int head_size, int capacity, Gpu& gpu) {
  warpcamp::harness::call_part("rope", gpu, q, k, v, positions, frequencies, key_cache, value_cache,
                               tokens, heads, kv_heads, head_size, capacity);
}

inline void decode_attention(const float* q, const __nv_bfloat16* key_cache,
                             const __nv_bfloat16* value_cache, const int* lengths, float* out,
                             int batch, int heads, int kv_heads, int head_size, int capacity,
                             Gpu& gpu) {
  warpcamp::harness::call_part("decode-attention", gpu, q, key_cache, value_cache, lengths, out,
                               batch, heads, kv_heads, head_size, capacity);
}

inline void sampling(const float* logits, const float* randoms, int* tokens, int rows,
                     int vocabulary, float temperature, int top_k, float top_p, Gpu& gpu) {
  warpcamp::harness::call_part("sampling", gpu, logits, randoms, tokens, rows, vocabulary,
                               temperature, top_k, top_p);
}

}  // namespace lab
