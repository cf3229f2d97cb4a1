// All heads of a token turn by the same angles. A block finds each sine and cosine once, while its
// loads are under way, and shares them.
#include "four_pairs.cuh"
#include "rope.hpp"

namespace {

constexpr int most_angles = 64;

__global__ void rope_kernel(Call call) {
  __shared__ Four sines[most_angles / 4];
  __shared__ Four cosines[most_angles / 4];
  const int i = threadIdx.y * blockDim.x + threadIdx.x;
  const bool has_angle = i < call.head_size / 2;
  const int position = call.positions[blockIdx.x];
  const float frequency = has_angle ? call.frequencies[i] : 0;
  Pairs pairs(call);

  if (has_angle) sincosf(position * frequency, &sines[i / 4].at[i % 4], &cosines[i / 4].at[i % 4]);
  __syncthreads();

  if (pairs.turns()) pairs.turn(sines[threadIdx.x], cosines[threadIdx.x]);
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
