// Settle ten bits of a key in each pass, with a histogram, and stop when one token is left. A
// search takes about three passes in place of fifty.
#include "digits.cuh"
#include "sampling.hpp"

namespace {

__global__ void __launch_bounds__(most_threads) sampling_kernel(Call call) {
  const int size = call.vocabulary;
  const float* logits = call.logits + blockIdx.x * size;
  const auto key_at = [logits](int token) { return key_of(logits[token], token); };
  Key choice = past_all_keys;
  for (int token = threadIdx.x; token < size; token += most_threads) {
    choice = min(choice, key_at(token));
  }
  choice = block_first(choice);

  if (call.temperature > 0) {
    const float peak = logit_of(choice);
    const float scale = 1 / call.temperature;
    float sum = 0;
    for (int token = threadIdx.x; token < size; token += most_threads) {
      sum += __expf((logits[token] - peak) * scale);
    }
    choice = choose(call, peak, block_sum(sum), key_at, size);
  }
  if (threadIdx.x == 0) call.tokens[blockIdx.x] = token_of(choice);
}

}  // namespace

void lab::sampling(const float* logits, const float* randoms, int* tokens, int rows, int vocabulary,
                   float temperature, int top_k, float top_p, Gpu& gpu) {
  const Call call{logits, randoms, tokens, vocabulary, temperature, top_k, top_p};
  sampling_kernel<<<rows, most_threads, 0, gpu.stream>>>(call);
}
