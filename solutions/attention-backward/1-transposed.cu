// dk and dv on tensor cores. The scores are made transposed, with a row for each key, so that the
// shares and the dscores are already laid out as the left factors of the products that follow.
// needs: sm_80
#include <warpcamp/error.hpp>

#include "../tensor-cores/store_sums.cuh"
#include "attention-backward.hpp"
#include "copy_tile.cuh"
#include "plain_queries.cuh"
#include "warp_products.cuh"

struct Shared {
  Panels<key_tile> keys, values;
  Panels<query_tile> queries, douts;
  Notes notes;
};

__global__ void __launch_bounds__(block_size) key_kernel(Arrays arrays, const float* deltas) {
  Shared& shared = shared_as<Shared>();
  const int kv_head = blockIdx.y;
  const int first_key = blockIdx.x * key_tile;
  const int warp_row = threadIdx.x / warp_size * 16;
  copy_tile(shared.keys, arrays.head_of(arrays.k, kv_head), first_key);
  copy_tile(shared.values, arrays.head_of(arrays.v, kv_head), first_key);

  Sums<head_size> dk = {};
  Sums<head_size> dv = {};
  for (int head = kv_head * arrays.group; head < (kv_head + 1) * arrays.group; ++head) {
    for (int first_query = first_key; first_query < arrays.tokens; first_query += query_tile) {
      copy_tile(shared.queries, arrays.head_of(arrays.q, head), first_query);
      copy_tile(shared.douts, arrays.head_of(arrays.dout, head), first_query);
      if (threadIdx.x < query_tile) {
        const int token = first_query + threadIdx.x;
        const int query = head * arrays.tokens + token;
        shared.notes.lse[threadIdx.x] = token < arrays.tokens ? arrays.lse[query] * log2_e : 0;
        shared.notes.delta[threadIdx.x] = token < arrays.tokens ? deltas[query] : 0;
      }
      wait_for_copies<0>();
      __syncthreads();

      Pairs shares = dot_rows(shared.keys, warp_row, shared.queries);
      make_shares(shares, shared.notes, first_key + warp_row, first_query);
      add_rows(dv, round_pairs(shares), shared.douts);
      Pairs dscores = dot_rows(shared.values, warp_row, shared.douts);
      make_dscores(dscores, shares, shared.notes);
      add_rows(dk, round_pairs(dscores), shared.queries);
      __syncthreads();  // The next step overwrites the tiles.
    }
  }
  apply_scale(dk);
  store_sums(dk, arrays.head_of(arrays.dk, kv_head), first_key + warp_row, 0);
  store_sums(dv, arrays.head_of(arrays.dv, kv_head), first_key + warp_row, 0);
}

void lab::attention_backward(const __half* q, const __half* k, const __half* v, const __half* out,
                             const float* lse, const __half* dout, __half* dq, __half* dk,
                             __half* dv, int batch, int heads, int kv_heads, int tokens, Gpu& gpu) {
  const Arrays arrays{q, k, v, out, dout, lse, dq, dk, dv, heads / kv_heads, tokens};
  float* deltas = gpu.scratch<float>(size_t{1} * batch * heads * tokens);
  const dim3 query_blocks(tiles_in(tokens, warps), batch * heads);
  query_kernel<<<query_blocks, block_size, 0, gpu.stream>>>(arrays, deltas);
  warpcamp::check(cudaFuncSetAttribute(key_kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                       sizeof(Shared)));
  const dim3 key_blocks(tiles_in(tokens, key_tile), batch * kv_heads);
  key_kernel<<<key_blocks, block_size, sizeof(Shared), gpu.stream>>>(arrays, deltas);
}
