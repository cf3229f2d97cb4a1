// Load 16 bytes a lane, so that a key needs only a team of 8 or 16 lanes, and load four keys and
// their values before using any. A lane waits for 128 bytes at a time in place of 8.
#include "decode-attention.hpp"
#include "team.cuh"

namespace {

template <int size>
__global__ void __launch_bounds__(block_size) attend_kernel(Call call) {
  using Keys = Batch<size>;
  __shared__ Summary<size> of_teams[Keys::teams];
  const int index = blockIdx.y * call.heads + blockIdx.x;  // among the heads of all sequences
  const int start = index / (call.heads / call.kv_heads) * call.capacity * size;
  const int length = call.lengths[blockIdx.y];

  Head<size> head;
  head.begin(call.q + index * size);
  for (int first = 0; first < length; first += Keys::of_block) {
    head.add(Keys(call, start, first, length));
  }
  head.store(of_teams[Keys::team()]);
  __syncthreads();

  if (const int col = threadIdx.x; col < size) {
    const Column all = merge(of_teams, Keys::teams, col);
    call.out[index * size + col] = all.mix / all.total;
  }
}

}  // namespace

void lab::decode_attention(const float* q, const __nv_bfloat16* key_cache,
                           const __nv_bfloat16* value_cache, const int* lengths, float* out,
                           int batch, int heads, int kv_heads, int head_size, int capacity,
                           Gpu& gpu) {
  const Call call{q, key_cache, value_cache, lengths, out, heads, kv_heads, capacity};
  const auto kernel = head_size == 64 ? attend_kernel<64> : attend_kernel<128>;
  kernel<<<dim3(heads, batch), block_size, 0, gpu.stream>>>(call);
}
