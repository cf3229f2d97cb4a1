// Rope, as the ending of the product that makes the queries, keys and values.
#pragma once

#include "fused_decoder.cuh"

namespace {

struct TurnAndFile {
  float* q;
  __nv_bfloat16* keys;
  __nv_bfloat16* values;
  const int* position;
  const float* frequencies;
  int heads;
  int kv_heads;
  int capacity;
  int distance;  // half a head, so that a pair's rows turn together

  __device__ void operator()(int row, float first, float second) const {
    const int head = row / (2 * distance);  // counted through q, k and v
    const int i = row % distance;
    const int at = *position;
    const bool is_value = head >= heads + kv_heads;
    float sine = 0;
    float cosine = 1;
    if (!is_value) sincosf(at * frequencies[i], &sine, &cosine);
    const float2 pair = {first * cosine - second * sine, first * sine + second * cosine};

    if (head < heads) {
      q[row] = pair.x;
      q[row + distance] = pair.y;
      return;
    }
    const int kv_head = (head - heads) % kv_heads;
    __nv_bfloat16* entry = (is_value ? values : keys) + (kv_head * capacity + at) * 2 * distance;
    entry[i] = __float2bfloat16(pair.x);
    entry[i + distance] = __float2bfloat16(pair.y);
  }
};

void Decoder::project(const lab::Layer& layer, __nv_bfloat16* keys, __nv_bfloat16* values) {
  multiply(layer.qkv, normed_by(layer.attention_norm),
           TurnAndFile{q, keys, values, position, frequencies, shape.heads, shape.kv_heads,
                       capacity, shape.head_size / 2},
           gpu);
}

}  // namespace
