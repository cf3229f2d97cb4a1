#include <cfloat>

#include "decode-attention.hpp"

namespace {

constexpr int warp_size = 32;
constexpr unsigned all_lanes = 0xffffffff;
constexpr int warps = 8;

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

__device__ float warp_sum(float value) {
  for (int distance = warp_size / 2; distance > 0; distance /= 2) {
    value += __shfl_xor_sync(all_lanes, value, distance);
  }
  return value;
}

// A block takes one head of one sequence. A lane holds every 32nd column of the head's `size`.
template <int size>
__global__ void attend_kernel(Call call) {
  constexpr int held = size / warp_size;
  const int head = blockIdx.x;
  const int sequence = blockIdx.y;
  const int lane = threadIdx.x % warp_size;
  const int row = (sequence * call.heads + head) * size;  // of q and out

  float query[held];
  for (int i = 0; i < held; ++i) query[i] = call.q[row + i * warp_size + lane] * rsqrtf(size);

  // TODO: this is where the sequence's first kv head starts. Which does this head use?
  const int start = sequence * call.kv_heads * call.capacity * size;

  // TODO: this takes key 0 alone. Let each warp take its share of the keys up to the length, with a
  // running peak, total and mix. Then merge the warps. About 35 lines.
  const int at = start + lane;
  float dot = 0;
  for (int i = 0; i < held; ++i) {
    dot += query[i] * __bfloat162float(call.key_cache[at + i * warp_size]);
  }
  const float score = warp_sum(dot);
  const float peak = score;
  const float weight = __expf(score - peak);
  const float total = weight;
  float mix[held];
  for (int i = 0; i < held; ++i) {
    mix[i] = weight * __bfloat162float(call.value_cache[at + i * warp_size]);
  }

  if (threadIdx.x >= warp_size) return;
  for (int i = 0; i < held; ++i) call.out[row + i * warp_size + lane] = mix[i] / total;
}

}  // namespace

void lab::decode_attention(const float* q, const __nv_bfloat16* key_cache,
                           const __nv_bfloat16* value_cache, const int* lengths, float* out,
                           int batch, int heads, int kv_heads, int head_size, int capacity,
                           Gpu& gpu) {
  const Call call{q, key_cache, value_cache, lengths, out, heads, kv_heads, capacity};
  const auto kernel = head_size == 64 ? attend_kernel<64> : attend_kernel<128>;
  kernel<<<dim3(heads, batch), warps * warp_size, 0, gpu.stream>>>(call);
}
