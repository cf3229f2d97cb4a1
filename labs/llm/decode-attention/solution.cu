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

  const int kv_head = head / (call.heads / call.kv_heads);
  const int start = (sequence * call.kv_heads + kv_head) * call.capacity * size;
  const int length = call.lengths[sequence];
  const int warp = threadIdx.x / warp_size;
  float peak = -FLT_MAX;
  float total = 0;
  float mix[held] = {};
  for (int key = warp; key < length; key += warps) {
    const int at = start + key * size + lane;
    float dot = 0;
    for (int i = 0; i < held; ++i) {
      dot += query[i] * __bfloat162float(call.key_cache[at + i * warp_size]);
    }
    const float score = warp_sum(dot);
    const float new_peak = fmaxf(peak, score);
    const float shrink = __expf(peak - new_peak);
    const float weight = __expf(score - new_peak);
    peak = new_peak;
    total = total * shrink + weight;
    for (int i = 0; i < held; ++i) {
      mix[i] = mix[i] * shrink + weight * __bfloat162float(call.value_cache[at + i * warp_size]);
    }
  }

  __shared__ Summary<size> of_warps[warps];
  if (lane == 0) {
    of_warps[warp].peak = peak;
    of_warps[warp].total = total;
  }
  for (int i = 0; i < held; ++i) of_warps[warp].mix[i * warp_size + lane] = mix[i];
  __syncthreads();
  if (const int col = threadIdx.x; col < size) {
    const Column all = merge(of_warps, warps, col);
    call.out[row + col] = all.mix / all.total;
  }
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
