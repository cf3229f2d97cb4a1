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

// A thread takes one pair of one head. The heads of q come first, and then those of k and v.
__global__ void rope_kernel(Call call) {
  const int token = blockIdx.x;
  const int head = blockIdx.y * blockDim.y + threadIdx.y;
  const int i = threadIdx.x;
  const int half = call.head_size / 2;
  if (head >= call.heads + call.kv_heads) return;

  if (head < call.heads) {
    float* query = call.q + (token * call.heads + head) * call.head_size;
    // TODO: turn this pair by its angle. About 6 lines, best as a function that keys can use too.
    const float2 pair = {query[i], query[i + half]};
    query[i] = pair.x;
    query[i + half] = pair.y;
    return;
  }

  // TODO: put a turned pair of k, and the same two elements of v, in the caches. About 9 lines.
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
