// A call's arguments, and the merging of what several threads have made of a head's keys.
#pragma once

#include <cfloat>

#include <cuda_bf16.h>

namespace {

constexpr unsigned all_lanes = 0xffffffff;
constexpr int block_size = 128;

struct Call {
  const float* q;
  const __nv_bfloat16* key_cache;
  const __nv_bfloat16* value_cache;
  const int* lengths;
  float* out;
  int heads;
  int kv_heads;
  int capacity;
};

// What a head has made of some of its keys. A key's weight is exp(score - peak).
template <int size>
struct Summary {
  float peak;       // the highest score; with no keys -FLT_MAX, as -inf - (-inf) would be NaN
  float total;      // the sum of the weights
  float mix[size];  // the sum of weight times value
};

// The same, with one column of the mix.
struct Column {
  float peak = -FLT_MAX;
  float total = 0;
  float mix = 0;
};

template <int size>
__device__ Column merge(const Summary<size>* summaries, int count, int col) {
  Column all;
#pragma unroll 4
  for (int i = 0; i < count; ++i) {
    const Summary<size>& next = summaries[i];
    const float peak = fmaxf(all.peak, next.peak);
    const float of_all = __expf(all.peak - peak);
    const float of_next = __expf(next.peak - peak);
    all = {peak, all.total * of_all + next.total * of_next,
           all.mix * of_all + next.mix[col] * of_next};
  }
  return all;
}

}  // namespace
