// Copies run beside the products. The two buffers are in use by turns, so cp.async fetches the
// values while the scores are made, and the next keys while the values are mixed.
// needs: sm_80
#include "../tensor-cores/panel_copies.cuh"
#include "../tensor-cores/store_sums.cuh"
#include "attention.hpp"
#include "online_softmax.cuh"
#include "warp_products.cuh"

constexpr int tile = 64;  // queries for a block, and keys for a step
constexpr int block_size = tile / 16 * warp_size;

__device__ void fetch(Panels<tile>& to, const __half* head, int tokens, int first_token) {
  const Matrix<const __half> matrix{head, tokens, head_size, head_size};
#pragma unroll
  for (int panel = 0; panel < panels; ++panel) {
    copy_panel_async<block_size>(to[panel], matrix, first_token, panel * panel_cols);
  }
  commit_copies();
}

// After this the latest tile is here, and no warp is still reading the other.
__device__ void await_tile() {
  wait_for_copies<0>();
  __syncthreads();
}

__global__ void __launch_bounds__(block_size, 3)
    attention_kernel(const __half* q, const __half* k, const __half* v, __half* out, int tokens) {
  __shared__ Panels<tile> keys;
  __shared__ Panels<tile> values;
  const int head_start = blockIdx.y * tokens * head_size;
  const int first_query = (gridDim.x - 1 - blockIdx.x) * tile;  // The longest rows start first.
  const int warp_row = threadIdx.x / warp_size * 16;

  // The queries reach their registers by way of the buffer for values.
  fetch(values, q + head_start, tokens, first_query);
  fetch(keys, k + head_start, tokens, 0);
  await_tile();
  const Queries queries = load_queries(values, warp_row);

  OnlineSoftmax softmax;
  Sums<head_size> mix = {};
  for (int first_key = 0; first_key <= first_query; first_key += tile) {
    await_tile();
    fetch(values, v + head_start, tokens, first_key);
    Sums<tile> scores = score_keys(queries, keys);

    await_tile();
    if (first_key < first_query) {
      fetch(keys, k + head_start, tokens, first_key + tile);
    } else {
      mask_later_keys(scores, first_query + warp_row, first_key);
    }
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
