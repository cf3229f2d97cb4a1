// The scores on tensor cores. The dot products of a block's 16 queries with a tile's 32 keys are a
// matrix product, which two warps make for all, and leave in shared memory.
// needs: sm_80
#include <cmath>

#include "attention.hpp"
#include "load_tile.cuh"
#include "query_warps.cuh"

constexpr int per_lane = head_size / warp_size;  // columns of the output

using Row = float[head_size];

// Zeros stand in for the tokens past the end.
__device__ void load_rows(Row* to, int rows, const __half* head, int first_token, int tokens) {
  for (int i = threadIdx.x; i < rows * head_size; i += block_size) {
    const int token = first_token + i / head_size;
    const int col = i % head_size;
    to[i / head_size][col] = token < tokens ? __half2float(head[token * head_size + col]) : 0;
  }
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
  __shared__ Panels<warps> queries;
  __shared__ Panels<tile> keys;
  __shared__ Row values[tile];
  __shared__ Dots dots;
  const int warp = threadIdx.x / warp_size;
  const int lane = threadIdx.x % warp_size;
  const int head_start = blockIdx.y * tokens * head_size;
  const int first_query = blockIdx.x * warps;
  const int query = first_query + warp;
  load_tile<block_size>(queries, q + head_start, first_query, tokens);

  float peak = -INFINITY;
  float total = 0;
  float mix[per_lane] = {};
  for (int first_key = 0; first_key < first_query + warps; first_key += tile) {
    load_tile<block_size>(keys, k + head_start, first_key, tokens);
    load_rows(values, tile, v + head_start, first_key, tokens);
    __syncthreads();
    if (warp < tile / 16) score_keys(dots, queries, keys, warp * 16);
    __syncthreads();
    if (query < tokens) {
      const bool is_seen = first_key + lane <= query;
      const float score = is_seen ? dots[warp][lane] * lab::score_scale : -INFINITY;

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
  const dim3 blocks(tiles_in(tokens, warps), batch * heads);
  attention_kernel<<<blocks, block_size, 0, gpu.stream>>>(q, k, v, out, tokens);
}
