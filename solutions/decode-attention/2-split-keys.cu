// One conversation has too few heads to fill a GPU. Split each head's keys among several blocks,
// and merge what they find in a second kernel.
#include "decode-attention.hpp"
#include "parts.cuh"
#include "team.cuh"

namespace {

template <int size>
__global__ void __launch_bounds__(block_size) attend_kernel(Call call, Summary<size>* of_parts) {
  using Keys = Batch<size>;
  __shared__ Summary<size> of_teams[Keys::teams];
  const int index = blockIdx.y * call.heads + blockIdx.x;  // among the heads of all sequences
  const int start = index / (call.heads / call.kv_heads) * call.capacity * size;
  const Part part(call.lengths[blockIdx.y]);

  Head<size> head;
  head.begin(call.q + index * size);
  for (int first = part.first; first < part.end; first += Keys::of_block) {
    head.add(Keys(call, start, first, part.end));
  }
  head.store(of_teams[Keys::team()]);
  __syncthreads();

  if (const int col = threadIdx.x; col < size) {
    finish(call, of_parts, index, col, merge(of_teams, Keys::teams, col));
  }
}

}  // namespace

void lab::decode_attention(const float* q, const __nv_bfloat16* key_cache,
                           const __nv_bfloat16* value_cache, const int* lengths, float* out,
                           int batch, int heads, int kv_heads, int head_size, int capacity,
                           Gpu& gpu) {
  const Call call{q, key_cache, value_cache, lengths, out, heads, kv_heads, capacity};
  const dim3 grid(heads, batch);
  if (head_size == 64) return attend_in_parts(attend_kernel<64>, grid, call, gpu);
  attend_in_parts(attend_kernel<128>, grid, call, gpu);
}
