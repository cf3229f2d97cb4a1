// Fewer instructions for each score. In base 2 a weight takes one multiply-add and one exponential,
// and only the tile on the diagonal needs the mask.
// needs: sm_80
#include "../tensor-cores/store_sums.cuh"
#include "attention.hpp"
#include "load_tile.cuh"
#include "online_softmax.cuh"
#include "warp_products.cuh"

constexpr int tile = 64;  // queries for a block, and keys for a step
constexpr int block_size = tile / 16 * warp_size;

__global__ void __launch_bounds__(block_size, 3)
    attention_kernel(const __half* q, const __half* k, const __half* v, __half* out, int tokens) {
  __shared__ Panels<tile> keys;
  __shared__ Panels<tile> values;
  const int head_start = blockIdx.y * tokens * head_size;
  const int first_query = blockIdx.x * tile;
  const int warp_row = threadIdx.x / warp_size * 16;

  // The queries reach their registers by way of the buffer for values.
  load_tile<block_size>(values, q + head_start, first_query, tokens);
  __syncthreads();
  const Queries queries = load_queries(values, warp_row);

  OnlineSoftmax softmax;
  Sums<head_size> mix = {};
  for (int first_key = 0; first_key <= first_query; first_key += tile) {
    __syncthreads();  // All are done with what the buffers hold.
    load_tile<block_size>(keys, k + head_start, first_key, tokens);
    load_tile<block_size>(values, v + head_start, first_key, tokens);
    __syncthreads();
    Sums<tile> scores = score_keys(queries, keys);
    if (first_key == first_query) mask_later_keys(scores, first_query + warp_row, first_key);
    softmax.weigh(scores);
    softmax.rescale(mix);
    add_values(mix, scores, values);
  }
  softmax.normalize(mix);
  store_sums(mix, {out + head_start, tokens, head_size, head_size}, first_query + warp_row, 0);
}

void lab::attention(const __half* q, const __half* k, const __half* v, __half* out, int batch,
                    int heads, int tokens, Gpu& gpu) {
  const dim3 blocks(tiles_in(tokens, tile), batch * heads);
  attention_kernel<<<blocks, block_size, 0, gpu.stream>>>(q, k, v, out, tokens);
}
