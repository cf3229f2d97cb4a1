// A thread takes four neighbouring pairs: 16 bytes from each half of a head. What goes to a cache
// is stored 8 bytes at a time.
#include "four_pairs.cuh"
#include "rope.hpp"

namespace {

__global__ void rope_kernel(Call call) {
  const int position = call.positions[blockIdx.x];
  const Four frequencies = load_pack<4>(call.frequencies + 4 * threadIdx.x);
  Pairs pairs(call);
  if (pairs.turns()) {
    Four sines;
    Four cosines;
#pragma unroll
    for (int i = 0; i < 4; ++i) sincosf(position * frequencies.at[i], &sines.at[i], &cosines.at[i]);
    pairs.turn(sines, cosines);
  }
  pairs.store(position);
}

}  // namespace

void lab::rope(float* q, const float* k, const float* v, const int* positions,
               const float* frequencies, __nv_bfloat16* key_cache, __nv_bfloat16* value_cache,
               int tokens, int heads, int kv_heads, int head_size, int capacity, Gpu& gpu) {
  const Call call{q,           k,     v,        positions, frequencies, key_cache,
                  value_cache, heads, kv_heads, head_size, capacity};
  launch(rope_kernel, call, tokens, gpu.stream);
}
