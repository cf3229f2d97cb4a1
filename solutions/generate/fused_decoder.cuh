// A layer as four products and attention.
#pragma once

#include "fused_product.cuh"

namespace {

template <class Input, class Ending>
void multiply(lab::Matrix matrix, Input in, Ending ending, Gpu& gpu);

// Only the device knows the token.
__global__ void embed_kernel(lab::Matrix embeddings, const int* token, int at, float* residual,
                             int* position, int* length) {
  const int col = blockIdx.x * block_size + threadIdx.x;
  if (col >= embeddings.cols) return;
  residual[col] = __bfloat162float(embeddings.data[size_t{1} * *token * embeddings.cols + col]);
  if (col > 0) return;
  *position = at;
  *length = at + 1;
}

struct Decoder {
  const lab::Weights weights;
  const float* frequencies;
  __nv_bfloat16* key_cache;
  __nv_bfloat16* value_cache;
  const lab::Shape shape;
  const int capacity;
  Gpu& gpu;

  int* position = gpu.scratch<int>(1);
  int* length = gpu.scratch<int>(1);
  float* residual = gpu.scratch<float>(shape.width);
  float* q = gpu.scratch<float>(shape.q_size() + 2 * shape.kv_size());
  float* attended = gpu.scratch<float>(shape.q_size());
  float* gated = gpu.scratch<float>(shape.hidden);

  void embed(const int* token, int at) {
    embed_kernel<<<divide_up(shape.width, block_size), block_size, 0, gpu.stream>>>(
        weights.embeddings(), token, at, residual, position, length);
  }

  Normed normed_by(const __nv_bfloat16* weight) const { return {residual, weight, shape.epsilon}; }

  // Leaves the turned queries in q, and the new key and value in the layer's caches.
  void project(const lab::Layer& layer, __nv_bfloat16* keys, __nv_bfloat16* values);

  void run_layer(int index) {
    const lab::Layer layer = weights.layer(index);
    const size_t start = size_t{1} * index * capacity * shape.kv_size();
    project(layer, key_cache + start, value_cache + start);
    lab::decode_attention(q, key_cache + start, value_cache + start, length, attended, 1,
                          shape.heads, shape.kv_heads, shape.head_size, capacity, gpu);
    multiply(layer.attention_out, Plain{attended}, AddTo{residual}, gpu);
    multiply(layer.gate_up, normed_by(layer.feed_norm), Gate{gated, shape.hidden}, gpu);
    multiply(layer.down, Plain{gated}, AddTo{residual}, gpu);
  }

  void predict(float* logits) {
    multiply(weights.output(), normed_by(weights.final_norm()), Store{logits, shape.vocabulary},
             gpu);
  }
};

}  // namespace
