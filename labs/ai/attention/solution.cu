#include <cmath>

#include "attention.hpp"

using lab::head_size;

constexpr int warp_size = 32;
constexpr unsigned all_lanes = 0xffffffff;
constexpr int warps = 16;  // Each takes one query.
constexpr int block_size = warps * warp_size;
constexpr int tile = warp_size;                  // Each lane scores one key of a tile,
constexpr int per_lane = head_size / warp_size;  // and keeps this many columns of the output.

// Lanes read down a column of the keys. The spare float puts its rows in different banks.
using Row = float[head_size + 1];

// Zeros stand in for the tokens past the end.
__device__ void load_rows(Row* to, int rows, const __half* head, int first_token, int tokens) {
  for (int i = threadIdx.x; i < rows * head_size; i += block_size) {
    const int token = first_token + i / head_size;
    const int col = i % head_size;
    to[i / head_size][col] = token < tokens ? __half2float(head[token * head_size + col]) : 0;
  }
}

__device__ float dot(const Row& a, const Row& b) {
  float sum = 0;
  for (int col = 0; col < head_size; ++col) sum += a[col] * b[col];
  return sum;
}

// These two give every lane the result.
__device__ float warp_max(float value) {
  for (int distance = warp_size / 2; distance > 0; distance /= 2) {
    value = fmaxf(value, __shfl_xor_sync(all_lanes, value, distance));
  }
  return value;
}

__device__ float warp_sum(float value) {
  for (int distance = warp_size / 2; distance > 0; distance /= 2) {
    value += __shfl_xor_sync(all_lanes, value, distance);
  }
  return value;
}

// Adds each row of values to the mix, times the weight that the lane of that number holds.
__device__ void add_values(float (&mix)[per_lane], float weight, const Row* values, int lane) {
  for (int row = 0; row < tile; ++row) {
    const float row_weight = __shfl_sync(all_lanes, weight, row);
    for (int i = 0; i < per_lane; ++i) mix[i] += row_weight * values[row][i * warp_size + lane];
  }
}

__global__ void attention_kernel(const __half* q, const __half* k, const __half* v, __half* out,
                                 int tokens) {
  __shared__ Row queries[warps];
  __shared__ Row keys[tile];
  __shared__ Row values[tile];
  const int warp = threadIdx.x / warp_size;
  const int lane = threadIdx.x % warp_size;
  const int head_start = blockIdx.y * tokens * head_size;
  const int first_query = blockIdx.x * warps;
  const int query = first_query + warp;
  load_rows(queries, warps, q + head_start, first_query, tokens);

  // Of the keys so far: the highest score, and the sums of the weights and of the weighted values.
  // A weight is exp(score - peak).
  float peak = -INFINITY;
  float total = 0;
  float mix[per_lane] = {};

  // The tiles after the block's last query are hidden from all of it.
  for (int first_key = 0; first_key < first_query + warps; first_key += tile) {
    load_rows(keys, tile, k + head_start, first_key, tokens);
    load_rows(values, tile, v + head_start, first_key, tokens);
    __syncthreads();
    if (query < tokens) {
      const bool is_seen = first_key + lane <= query;
      const float score = is_seen ? dot(queries[warp], keys[lane]) * lab::score_scale : -INFINITY;

      const float new_peak = fmaxf(peak, warp_max(score));
      const float shrink = expf(peak - new_peak);
      const float weight = expf(score - new_peak);
      peak = new_peak;
      total = total * shrink + warp_sum(weight);
      for (float& sum : mix) sum *= shrink;
      add_values(mix, weight, values, lane);
    }
    __syncthreads();  // The next step overwrites the tiles.
  }

  if (query >= tokens) return;
  for (int i = 0; i < per_lane; ++i) {
    out[head_start + query * head_size + i * warp_size + lane] = __float2half(mix[i] / total);
  }
}

void lab::attention(const __half* q, const __half* k, const __half* v, __half* out, int batch,
                    int heads, int tokens, Gpu& gpu) {
  const dim3 blocks((tokens + warps - 1) / warps, batch * heads);
  attention_kernel<<<blocks, block_size, 0, gpu.stream>>>(q, k, v, out, tokens);
}
