// The softmax where the scores are. A warp takes 16 queries through both products, and weighs their
// scores in the registers that the first leaves them in. Warps now share only the tiles.
// needs: sm_80
#include "../tensor-cores/store_sums.cuh"
#include "attention.hpp"
#include "load_tile.cuh"
#include "load_transposed.cuh"
#include "plain_softmax.cuh"

constexpr int warps = 4;
constexpr int block_size = warps * warp_size;
constexpr int block_queries = warps * 16;
constexpr int tile = 32;  // keys for a step

__device__ Sums<tile> score_keys(Panels<block_queries>& queries, int warp_row, Panels<tile>& keys) {
  Sums<tile> scores = {};
#pragma unroll
  for (int col = 0; col < head_size; col += 16) {
    const Fragment left = load_fragment(queries[col / panel_cols], warp_row, col % panel_cols);
#pragma unroll
    for (int key = 0; key < tile; key += 16) {
      multiply_add(scores, key, left,
                   load_right_fragment(keys[col / panel_cols], key, col % panel_cols));
    }
  }
  return scores;
}

__device__ void store_weights(Panel<16>& to, const Sums<tile>& weights) {
#pragma unroll
  for (int group = 0; group < weights.groups; ++group) {
#pragma unroll
    for (int i = 0; i < 4; i += 2) {
      __half* pair = chunk_at(to, weights.row_of(i), group * chunk_cols) + weights.col_of(0, i);
      *reinterpret_cast<__half2*>(pair) =
          __floats2half2_rn(weights.at[group][i], weights.at[group][i + 1]);
    }
  }
}

__device__ void add_values(Sums<head_size>& mix, Panel<16>& weights, Panels<tile>& values) {
#pragma unroll
  for (int key = 0; key < tile; key += 16) {
    const Fragment left = load_fragment(weights, 0, key);
#pragma unroll
    for (int col = 0; col < head_size; col += 16) {
      multiply_add(mix, col, left,
                   load_transposed(values[col / panel_cols], key, col % panel_cols));
    }
  }
}

__global__ void __launch_bounds__(block_size, 3)
    attention_kernel(const __half* q, const __half* k, const __half* v, __half* out, int tokens) {
  __shared__ Panels<block_queries> queries;
  __shared__ Panels<tile> keys;
  __shared__ Panels<tile> values;
  __shared__ Panel<16> weights[warps];
  const int warp = threadIdx.x / warp_size;
  const int warp_row = warp * 16;
  const int head_start = blockIdx.y * tokens * head_size;
  const int first_query = blockIdx.x * block_queries;
  load_tile<block_size>(queries, q + head_start, first_query, tokens);

  OnlineSoftmax softmax;
  Sums<head_size> mix = {};
  for (int first_key = 0; first_key < first_query + block_queries; first_key += tile) {
    load_tile<block_size>(keys, k + head_start, first_key, tokens);
    load_tile<block_size>(values, v + head_start, first_key, tokens);
    __syncthreads();
    Sums<tile> scores = score_keys(queries, warp_row, keys);
    mask_later_keys(scores, first_query + warp_row, first_key);
    softmax.weigh(scores);
    softmax.rescale(mix);
    store_weights(weights[warp], scores);
    __syncwarp();
    add_values(mix, weights[warp], values);
    __syncthreads();  // The next step overwrites the tiles.
  }
  softmax.normalize(mix);
  store_sums(mix, {out + head_start, tokens, head_size, head_size}, first_query + warp_row, 0);
}

void lab::attention(const __half* q, const __half* k, const __half* v, __half* out, int batch,
                    int heads, int tokens, Gpu& gpu) {
  const dim3 blocks(tiles_in(tokens, block_queries), batch * heads);
  attention_kernel<<<blocks, block_size, 0, gpu.stream>>>(q, k, v, out, tokens);
}
