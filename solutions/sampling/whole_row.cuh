// A block for each row surveys it, lists its tokens that have a chance, and chooses among those.
#pragma once

#include "digits.cuh"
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
