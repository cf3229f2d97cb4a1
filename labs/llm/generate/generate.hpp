#pragma once

#include <cuda_bf16.h>

#include <warpcamp/lab/gpu.hpp>

#include "model.hpp"
#include "parts.hpp"

namespace lab {

struct Job {
  int past;         ///< positions that the caches hold already, from earlier in a conversation
  int prompt_size;  ///< at least 1
  int count;        ///< of the tokens to write; at least 1
  float temperature = 0;
  int top_k = 0;
  float top_p = 1;

  /// A step reads each token of the prompt, and each that is written but the last.
  int steps() const { return prompt_size + count - 1; }
  int capacity() const { return past + steps(); }
};

/// Continues the prompt by job.count tokens.
///
///     weights                  shape.size(); see Weights
///     frequencies              head_size / 2, for rope
///     prompt                   job.prompt_size
///     randoms, tokens          job.count; tokens[i] is sampled with randoms[i]
///     key_cache, value_cache   layers x kv_heads x job.capacity() x head_size
///     logits                   vocabulary: those from which the last token was chosen
///
/// Step s reads a token at position job.past + s. x starts as its embedding, and each layer does:
///
///     q, k, v  = qkv * norm(x, attention_norm)
///     x       += attention_out * (attention over the caches, once rope has filed k and v there)
///     gate, up = gate_up * norm(x, feed_norm)
///     x       += down * (gate / (1 + exp(-gate)) * up, element by element)
///
/// From the prompt's last token on, the next is then sampled from output * norm(x, final_norm).
///
/// Kernels can use all the arrays, and each starts on a multiple of 16 bytes. Keep every vector in
/// float. From job.past on, the caches begin with stale entries. Write each of `tokens` once, as
/// soon as it is known. The capacity is at most 131,072. All work goes to gpu.stream, and the host
/// does not wait for it.
void generate(const __nv_bfloat16* weights, const float* frequencies, const int* prompt,
              const float* randoms, __nv_bfloat16* key_cache, __nv_bfloat16* value_cache,
              int* tokens, float* logits, Shape shape, Job job, Gpu& gpu);

}  // namespace lab
