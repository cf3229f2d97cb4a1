// The mix on tensor cores. The block's weights, 16 x 32, times a tile of values, 32 x 128, are a
// matrix product too. Eight warps keep 16 columns of it each.
// needs: sm_80
#include <cmath>

#include "../tensor-cores/store_sums.cuh"
#include "attention.hpp"
#include "load_tile.cuh"
#include "load_transposed.cuh"
#include "query_warps.cuh"

__device__ void scale_rows(Sums<16>& mix, const float* factors) {
#pragma unroll
  for (int group = 0; group < mix.groups; ++group) {
#pragma unroll
    for (int i = 0; i < 4; ++i) mix.at[group][i] *= factors[mix.row_of(i)];
  }
}

// One warp adds to all the queries' mixes, in the 16 columns from `col`.
__device__ void add_values(Sums<16>& mix, Panel<warps>& weights, Panels<tile>& values, int col) {
#pragma unroll
  for (int key = 0; key < tile; key += 16) {
    multiply_add(mix, 0, load_fragment(weights, 0, key),
                 load_transposed(values[col / panel_cols], key, col % panel_cols));
  }
}

__global__ void attention_kernel(const __half* q, const __half* k, const __half* v, __half* out,
                                 int tokens) {
  __shared__ Panels<warps> queries;
  __shared__ Panels<tile> keys;
  __shared__ Panels<tile> values;
  __shared__ Panel<warps> weights;
  __shared__ Dots dots;
  __shared__ float factors[warps];  // for each query's row of the mix
  const int warp = threadIdx.x / warp_size;
  const int lane = threadIdx.x % warp_size;
  const int head_start = blockIdx.y * tokens * head_size;
  const int first_query = blockIdx.x * warps;
  const int query = first_query + warp;
  const bool is_mixer = warp < head_size / 16;
  load_tile<block_size>(queries, q + head_start, first_query, tokens);

  float peak = -INFINITY;
  float total = 0;
  Sums<16> mix = {};
  for (int first_key = 0; first_key < first_query + warps; first_key += tile) {
    load_tile<block_size>(keys, k + head_start, first_key, tokens);
    load_tile<block_size>(values, v + head_start, first_key, tokens);
    __syncthreads();
    if (warp < tile / 16) score_keys(dots, queries, keys, warp * 16);
    __syncthreads();

    // Queries past the end take part too, as the product reads all 16 rows of weights.
    const bool is_seen = first_key + lane <= query;
    const float score = is_seen ? dots[warp][lane] * lab::score_scale : -INFINITY;
    const float new_peak = fmaxf(peak, warp_max(score));
    const float shrink = expf(peak - new_peak);
    const float weight = expf(score - new_peak);
    peak = new_peak;
    total = total * shrink + warp_sum(weight);
    chunk_at(weights, warp, lane / chunk_cols * chunk_cols)[lane % chunk_cols] =
        __float2half(weight);
    if (lane == 0) factors[warp] = shrink;
    __syncthreads();

    if (is_mixer) {
      scale_rows(mix, factors);
      add_values(mix, weights, values, warp * 16);
    }
    __syncthreads();  // The next step overwrites the tiles.
  }

  if (lane == 0) factors[warp] = 1 / total;
  __syncthreads();
  if (!is_mixer) return;
  scale_rows(mix, factors);
  store_sums(mix, {out + head_start, tokens, head_size, head_size}, first_query, warp * 16);
}

void lab::attention(const __half* q, const __half* k, const __half* v, __half* out, int batch,
                    int heads, int tokens, Gpu& gpu) {
  const dim3 blocks(tiles_in(tokens, warps), batch * heads);
  attention_kernel<<<blocks, block_size, 0, gpu.stream>>>(q, k, v, out, tokens);
}
