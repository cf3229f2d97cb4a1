// Both products on tensor cores. A warp takes 16 queries, and its scores never leave its registers:
// rounded to half, the sums of the first product are already laid out as the second one's operand.
// cp.async fetches the values while the scores are made, and the next keys while they are used.
// needs: sm_80
#include "../tensor-cores/load_fragments.cuh"
#include "../tensor-cores/panel_copies.cuh"
#include "../tensor-cores/store_sums.cuh"
#include "attention.hpp"
#include "online_softmax.cuh"

constexpr int tile = 64;  // queries for a block, and keys for a step
constexpr int block_size = tile / 16 * warp_size;
constexpr int panels = head_size / panel_cols;

using Tile = Panel<tile>[panels];

__device__ void fetch(Tile& to, const __half* head, int tokens, int first_token) {
  const Matrix<const __half> matrix{head, tokens, head_size, head_size};
#pragma unroll
  for (int panel = 0; panel < panels; ++panel) {
    copy_panel_async<block_size>(to[panel], matrix, first_token, panel * panel_cols);
  }
  commit_copies();
}

/// The transpose of 16 x 16 values: each quarter is transposed, and two of them change places.
__device__ Fragment load_transposed(Panel<tile>& panel, int first_row, int first_col) {
  const int lane = threadIdx.x % warp_size;
  const Fragment loaded =
      load_quarters_transposed(chunk_at(panel, first_row + lane % 16, first_col + lane / 16 * 8));
  return {loaded.at[0], loaded.at[2], loaded.at[1], loaded.at[3]};
}

// After this the latest tile is here, and no warp is still reading the other.
__device__ void await_tile() {
  wait_for_copies<0>();
  __syncthreads();
}

__global__ void __launch_bounds__(block_size, 3)
    attention_kernel(const __half* q, const __half* k, const __half* v, __half* out, int tokens) {
  __shared__ Tile keys;
  __shared__ Tile values;
  const int head_start = blockIdx.y * tokens * head_size;
  const int first_query = (gridDim.x - 1 - blockIdx.x) * tile;  // The longest rows start first.
  const int warp_row = threadIdx.x / warp_size * 16;

  // The queries stay in registers. They get there by way of the buffer for values.
  fetch(values, q + head_start, tokens, first_query);
  fetch(keys, k + head_start, tokens, 0);
  await_tile();
  Fragment queries[head_size / 16];
#pragma unroll
  for (int col = 0; col < head_size; col += 16) {
    queries[col / 16] = load_fragment(values[col / panel_cols], warp_row, col % panel_cols);
  }

  OnlineSoftmax softmax;
  Sums<head_size> mix = {};
  for (int first_key = 0; first_key <= first_query; first_key += tile) {
    await_tile();
    fetch(values, v + head_start, tokens, first_key);
    Sums<tile> scores = {};
#pragma unroll
    for (int col = 0; col < head_size; col += 16) {
#pragma unroll
      for (int key = 0; key < tile; key += 16) {
        multiply_add(scores, key, queries[col / 16],
                     load_right_fragment(keys[col / panel_cols], key, col % panel_cols));
      }
    }

    await_tile();
    if (first_key < first_query) {
      fetch(keys, k + head_start, tokens, first_key + tile);
    } else {
      mask_later_keys(scores, first_query + warp_row, first_key);
    }
    softmax.weigh(scores);
    softmax.rescale(mix);
#pragma unroll
    for (int key = 0; key < tile; key += 16) {
      const Fragment weights = to_halves(scores, key);
#pragma unroll
      for (int col = 0; col < head_size; col += 16) {
        multiply_add(mix, col, weights,
                     load_transposed(values[col / panel_cols], key, col % panel_cols));
      }
    }
  }
  softmax.normalize(mix);
  store_sums(mix, {out + head_start, tokens, head_size, head_size}, first_query + warp_row, 0);
}

void lab::attention(const __half* q, const __half* k, const __half* v, __half* out, int batch,
                    int heads, int tokens, Gpu& gpu) {
  const dim3 blocks(tiles_in(tokens, tile), batch * heads);
  attention_kernel<<<blocks, block_size, 0, gpu.stream>>>(q, k, v, out, tokens);
}
