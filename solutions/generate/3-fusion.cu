// Memory stands idle during each norm and gate, and in the gaps around them. Let the products take
// the norm as they read their vector, and apply the gate or add to the residual as they end.
#include "fused_decoder.cuh"
#include "generate.hpp"
#include "product_in_order.cuh"
#include "replay.cuh"

namespace {

void Decoder::project(const lab::Layer& layer, __nv_bfloat16* keys, __nv_bfloat16* values) {
  multiply(layer.qkv, normed_by(layer.attention_norm), Store{q, layer.qkv.rows}, gpu);
  const float* k = q + shape.q_size();
  lab::rope(q, k, k + shape.kv_size(), position, frequencies, keys, values, 1, shape.heads,
            shape.kv_heads, shape.head_size, capacity, gpu);
}

}  // namespace

void lab::generate(const __nv_bfloat16* weights, const float* frequencies, const int* prompt,
                   const float* randoms, __nv_bfloat16* key_cache, __nv_bfloat16* value_cache,
                   int* tokens, float* logits, Shape shape, Job job, Gpu& gpu) {
  Decoder decoder{{weights, shape}, frequencies, key_cache, value_cache, shape,
                  job.capacity(),   gpu};
  run_steps(decoder, prompt, randoms, tokens, logits, job);
}
