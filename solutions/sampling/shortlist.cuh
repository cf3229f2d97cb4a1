// Two passes over a row: one for a logit below which no token matters, and one to list the rest.
#pragma once

#include <cfloat>

#include "block.cuh"

namespace {

constexpr int batch = 16;  // logits that a thread loads before it uses any

// The tokens that a block reads: `batch` for each thread from `first` on, and again every `stride`.
struct Share {
  const float* logits;
  int size;
  int first;
  int stride;

  __device__ static int token(int start, int i) { return start + i * blockDim.x + threadIdx.x; }

  __device__ void load(int start, float (&loaded)[batch]) const {
#pragma unroll
    for (int i = 0; i < batch; ++i) {
      loaded[i] = token(start, i) < size ? logits[token(start, i)] : -INFINITY;
    }
  }
};

struct Survey {
  Key best;
  float total;  // of the weights, with the best token's as 1
  float floor;  // a logit that at least the wanted number of tokens reach, or -FLT_MAX
};

__device__ float block_lowest(float value) {
  return block_reduce(value, FLT_MAX, [](float a, float b) { return fminf(a, b); });
}

// If `wanted` teams of lanes each have a token this high, then so many tokens are.
__device__ float floor_for(int wanted, float own_peak) {
  if (wanted == 0 || wanted > blockDim.x) return -FLT_MAX;
  for (int lanes = 1; lanes < warp_size && 2 * lanes * wanted <= blockDim.x; lanes *= 2) {
    own_peak = fmaxf(own_peak, __shfl_xor_sync(all_lanes, own_peak, lanes));
  }
  return block_lowest(own_peak);
}

__device__ Survey survey(const Share& share, float temperature, int wanted) {
  const float scale = 1 / temperature;
  float peak = -FLT_MAX;
  int best = 0;
  float sum = 0;
  for (int start = share.first; start < share.size; start += share.stride) {
    float logits[batch];
    share.load(start, logits);
    const float old_peak = peak;
#pragma unroll
    for (int i = 0; i < batch; ++i) {
      if (logits[i] > peak) best = Share::token(start, i);
      peak = fmaxf(peak, logits[i]);
    }
    if (temperature == 0) continue;
    sum *= __expf((old_peak - peak) * scale);
    for (const float logit : logits) sum += __expf((logit - peak) * scale);
  }
  const Key first = block_first(key_of(peak, best));
  if (temperature == 0) return {first};
  return {first, block_sum(sum * __expf((peak - logit_of(first)) * scale)),
          floor_for(wanted, peak)};
}

// Without top_k, no search goes past some share of the row's weight. Tokens that weigh under
// (1 - share) of the mean cannot together make up the rest, so the search ends before them.
__device__ float cutoff_for(const Call& call, const Survey& row) {
  if (call.top_k > 0) return row.floor;
  const float share = call.top_p < 1 ? call.top_p : call.randoms[blockIdx.x];
  return logit_of(row.best) + call.temperature * logf((1 - share) * row.total / call.vocabulary);
}

// Adds the keys of the tokens that reach the cutoff to a list, with one atomic for a warp's batch.
__device__ void gather(const Share& share, float cutoff, Key* list, unsigned* count) {
  for (int start = share.first; start < share.size; start += share.stride) {
    float logits[batch];
    share.load(start, logits);
    unsigned mine = 0;
    for (const float logit : logits) mine += logit >= cutoff;
    const unsigned through = warp_scan(mine);
    unsigned place = 0;
    if (threadIdx.x % warp_size == warp_size - 1 && through > 0) place = atomicAdd(count, through);
    place = __shfl_sync(all_lanes, place, warp_size - 1) + through - mine;
#pragma unroll
    for (int i = 0; i < batch; ++i) {
      if (logits[i] >= cutoff) list[place++] = key_of(logits[i], Share::token(start, i));
    }
  }
}

}  // namespace
