#include "rope.hpp"

namespace {

constexpr int block_size = 256;

struct Call {
  float* q;
  const float* k;
  const float* v;
  const int* positions;
  const float* frequencies;
  __nv_bfloat16* key_cache;
  __nv_bfloat16* value_cache;
  int heads;
  int kv_heads;
  int head_size;
  int capacity;
};

// __sincosf would not do: its error grows with the angle.
__device__ float2 turned(float first, float second, float angle) {
  float sine = 0;
  float cosine = 0;
  sincosf(angle, &sine, &cosine);
  return {first * cosine - second * sine, first * sine + second * cosine};
}

// A thread takes one pair of one head. The heads of q come first, and then those of k and v.
__global__ void rope_kernel(Call call) {
  const int token = blockIdx.x;
  const int head = blockIdx.y * blockDim.y + threadIdx.y;
  const int i = threadIdx.x;
  const int half = call.head_size / 2;
  if (head >= call.heads + call.kv_heads) return;
  const int position = call.positions[token];
  const float angle = position * call.frequencies[i];

  if (head < call.heads) {
    float* query = call.q + (token * call.heads + head) * call.head_size;
    const float2 pair = turned(query[i], query[i + half], angle);
    query[i] = pair.x;
    query[i + half] = pair.y;
    return;
  }

  const int kv_head = head - call.heads;
  const int from = (token * call.kv_heads + kv_head) * call.head_size + i;
  const int to = (kv_head * call.capacity + position) * call.head_size + i;
  const float2 key = turned(call.k[from], call.k[from + half], angle);
  const float2 value = {call.v[from], call.v[from + half]};
  call.key_cache[to] = __float2bfloat16(key.x);
  call.key_cache[to + half] = __float2bfloat16(key.y);
  call.value_cache[to] = __float2bfloat16(value.x);
  call.value_cache[to + half] = __float2bfloat16(value.y);
}

}  // namespace

void lab::rope(float* q, const float* k, const float* v, const int* positions,
               const float* frequencies, __nv_bfloat16* key_cache, __nv_bfloat16* value_cache,
               int tokens, int heads, int kv_heads, int head_size, int capacity, Gpu& gpu) {
  const dim3 block(head_size / 2, block_size / (head_size / 2));
  const dim3 grid(tokens, 1 + (heads + kv_heads - 1) / block.y);
  rope_kernel<<<grid, block, 0, gpu.stream>>>({q, k, v, positions, frequencies, key_cache,
                                               value_cache, heads, kv_heads, head_size, capacity});
}
