// The heads of a group all read the same keys and values. Let one block take up to four of them, so
// that what it loads and widens serves them all.
#include "decode-attention.hpp"
#include "group.cuh"
#include "team.cuh"

namespace {

template <int size, int most>
__global__ void __launch_bounds__(block_size) attend_kernel(Call call, Summary<size>* of_parts) {
  using Keys = Batch<size>;
  __shared__ Summary<size> of_teams[most][Keys::teams];
  const Group<size, most> group(call);
  const Part part(call.lengths[blockIdx.y]);

  // A spare head keeps a query of zeros, and is never handed in.
  Head<size> heads[most];
#pragma unroll
  for (int i = 0; i < most; ++i) {
    if (i < group.count) heads[i].begin(call.q + (group.first + i) * size);
  }
  for (int first = part.first; first < part.end; first += Keys::of_block) {
    const Keys batch(call, group.start, first, part.end);
#pragma unroll
    for (Head<size>& head : heads) head.add(batch);
  }
#pragma unroll
  for (int i = 0; i < most; ++i) heads[i].store(of_teams[i][Keys::team()]);
  group.finish_all(call, of_parts, of_teams);
}

template <int size, int most>
void attend(const Call& call, int batch, Gpu& gpu) {
  attend_in_parts(attend_kernel<size, most>, Group<size, most>::grid(call, batch), call, gpu);
}

}  // namespace

void lab::decode_attention(const float* q, const __nv_bfloat16* key_cache,
                           const __nv_bfloat16* value_cache, const int* lengths, float* out,
                           int batch, int heads, int kv_heads, int head_size, int capacity,
                           Gpu& gpu) {
  const Call call{q, key_cache, value_cache, lengths, out, heads, kv_heads, capacity};
  const auto alone = head_size == 64 ? attend<64, 1> : attend<128, 1>;
  const auto in_fours = head_size == 64 ? attend<64, 4> : attend<128, 4>;
  (heads == kv_heads ? alone : in_fours)(call, batch, gpu);
}
