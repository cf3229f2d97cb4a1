// Most of a vocabulary has no chance. One pass proves which tokens those are, a second lists the
// others, and the searches read only that list.
#include "digits.cuh"
#include "sampling.hpp"
#include "shortlist.cuh"

namespace {

__global__ void __launch_bounds__(most_threads) sampling_kernel(Call call, Key* lists) {
  __shared__ unsigned count;
  if (threadIdx.x == 0) count = 0;  // The survey's barriers come before its use.
  const int start = blockIdx.x * call.vocabulary;
  const Share whole{call.logits + start, call.vocabulary, 0, batch * most_threads};
  const Survey row = survey(whole, call.temperature, call.top_k);

  Key choice = row.best;
  if (call.temperature > 0) {
    Key* list = lists + start;
    gather(whole, cutoff_for(call, row), list, &count);
    __syncthreads();
    choice = choose(call, logit_of(row.best), row.total, [list](int i) { return list[i]; }, count);
  }
  if (threadIdx.x == 0) call.tokens[blockIdx.x] = token_of(choice);
}

}  // namespace

void lab::sampling(const float* logits, const float* randoms, int* tokens, int rows, int vocabulary,
                   float temperature, int top_k, float top_p, Gpu& gpu) {
  const Call call{logits, randoms, tokens, vocabulary, temperature, top_k, top_p};
  Key* lists = gpu.scratch<Key>(size_t{1} * rows * vocabulary);
  sampling_kernel<<<rows, most_threads, 0, gpu.stream>>>(call, lists);
}
