// Rope turns pairs of rows that are half a head apart. Give both to one block, and the product can
// turn them and file them in the caches itself.
#include "fused_rope.cuh"
#include "generate.hpp"
#include "product_in_order.cuh"
#include "replay.cuh"

void lab::generate(const __nv_bfloat16* weights, const float* frequencies, const int* prompt,
                   const float* randoms, __nv_bfloat16* key_cache, __nv_bfloat16* value_cache,
                   int* tokens, float* logits, Shape shape, Job job, Gpu& gpu) {
  Decoder decoder{{weights, shape}, frequencies, key_cache, value_cache, shape,
                  job.capacity(),   gpu};
  run_steps(decoder, prompt, randoms, tokens, logits, job);
}
