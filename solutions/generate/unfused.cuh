// A layer as a kernel for each of its operations.
#pragma once

#include "generate.hpp"
#include "launch_sizes.cuh"

namespace {

void multiply(lab::Matrix matrix, const float* in, float* out, Gpu& gpu);

__global__ void gate_kernel(const float* gate_up, float* out, int hidden) {
  const int i = blockIdx.x * block_size + threadIdx.x;
  if (i < hidden) out[i] = gate_up[i] / (1 + __expf(-gate_up[i])) * gate_up[hidden + i];
}

// Only the device knows the token. lab::rmsnorm will add its embedding to a residual of zeros.
__global__ void embed_kernel(lab::Matrix embeddings, const int* token, int at, float* change,
                             float* residual, int* position, int* length) {
  const int col = blockIdx.x * block_size + threadIdx.x;
  if (col >= embeddings.cols) return;
  change[col] = __bfloat162float(embeddings.data[size_t{1} * *token * embeddings.cols + col]);
  residual[col] = 0;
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
  float* change = gpu.scratch<float>(shape.width);  // what the next norm adds to the residual
  float* normed = gpu.scratch<float>(shape.width);
  float* q = gpu.scratch<float>(shape.q_size() + 2 * shape.kv_size());
  float* k = q + shape.q_size();
  float* v = k + shape.kv_size();
  float* attended = gpu.scratch<float>(shape.q_size());
  float* gate_up = gpu.scratch<float>(2 * shape.hidden);
  float* gated = gpu.scratch<float>(shape.hidden);

  void embed(const int* token, int at) {
    embed_kernel<<<divide_up(shape.width, block_size), block_size, 0, gpu.stream>>>(
        weights.embeddings(), token, at, change, residual, position, length);
  }

  void add_and_norm(const __nv_bfloat16* weight) {
    lab::rmsnorm(change, residual, weight, normed, 1, shape.width, shape.epsilon, gpu);
  }

  void run_layer(int index) {
    const lab::Layer layer = weights.layer(index);
    const size_t start = size_t{1} * index * capacity * shape.kv_size();
    __nv_bfloat16* keys = key_cache + start;
    __nv_bfloat16* values = value_cache + start;

    add_and_norm(layer.attention_norm);
    multiply(layer.qkv, normed, q, gpu);
    lab::rope(q, k, v, position, frequencies, keys, values, 1, shape.heads, shape.kv_heads,
              shape.head_size, capacity, gpu);
    lab::decode_attention(q, keys, values, length, attended, 1, shape.heads, shape.kv_heads,
                          shape.head_size, capacity, gpu);
    multiply(layer.attention_out, attended, change, gpu);

    add_and_norm(layer.feed_norm);
    multiply(layer.gate_up, normed, gate_up, gpu);
    gate_kernel<<<divide_up(shape.hidden, block_size), block_size, 0, gpu.stream>>>(gate_up, gated,
                                                                                    shape.hidden);
    multiply(layer.down, gated, change, gpu);
  }

  void predict(float* logits) {
    add_and_norm(weights.final_norm());
    multiply(weights.output(), normed, logits, gpu);
  }
};

}  // namespace
