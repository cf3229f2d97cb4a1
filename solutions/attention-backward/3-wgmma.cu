// All five products with wgmma. For dq it reads both factors transposed, so the dscores serve as
// they lie.
// needs: sm_90a
#include <warpcamp/error.hpp>

#include "../tensor-cores/store_sums.cuh"
#include "attention-backward.hpp"
#include "copy_tile.cuh"
#include "group_products.cuh"
#include "row_sums.cuh"

struct Shared {
  Panels<key_tile> keys, values;
  Panels<query_tile> queries, douts;
  Panel<key_tile> dscores;
  Notes notes;
};

__global__ void __launch_bounds__(block_size) key_kernel(Arrays arrays, Ledger ledger) {
  Shared& shared = shared_as<Shared>();
  const int kv_head = blockIdx.y;
  const int first_key = blockIdx.x * key_tile;
  const int warp = warp_index();
  copy_tile(shared.keys, arrays.head_of(arrays.k, kv_head), first_key);
  copy_tile(shared.values, arrays.head_of(arrays.v, kv_head), first_key);

  Sums<head_size> dk = {};
  Sums<head_size> dv = {};
  for (int head = kv_head * arrays.group; head < (kv_head + 1) * arrays.group; ++head) {
    for (int first_query = first_key; first_query < arrays.tokens; first_query += query_tile) {
      copy_tile(shared.queries, arrays.head_of(arrays.q, head), first_query);
      copy_tile(shared.douts, arrays.head_of(arrays.dout, head), first_query);
      if (threadIdx.x < query_tile) {
        const Notes& notes = ledger.notes_of(head, first_query);
        shared.notes.lse[threadIdx.x] = notes.lse[threadIdx.x];
        shared.notes.delta[threadIdx.x] = notes.delta[threadIdx.x];
      }
      wait_for_copies<0>();
      publish_to_tma();
      __syncthreads();  // The tiles are here, and all are done with the last dscores.

      Pairs shares = {};
      Pairs dscores = {};
      start_dots(shares, shared.keys, shared.queries, warp);
      start_dots(dscores, shared.values, shared.douts, warp);
      finish<0>(shares, dscores);
      make_shares(shares, shared.notes, first_key + warp * 16, first_query);
      make_dscores(dscores, shares, shared.notes);
      const Weights of_douts = round_pairs(shares);
      const Weights of_queries = round_pairs(dscores);
      pass_on(shared.dscores, of_queries, warp);
      start_adding(dv, of_douts, shared.douts);
      start_adding(dk, of_queries, shared.queries);
      finish<0>(dv, dk);
      __syncthreads();  // The dscores are there, and all are done with the tiles.

      Sums<panel_cols> dq = {};
      start_mixing(dq, shared.dscores, shared.keys, warp);
      finish<0>(dq);
      add_to_sums(ledger.sums_of(head, first_query), dq, warp);
    }
  }
  apply_scale(dk);
  store_sums(dk, arrays.head_of(arrays.dk, kv_head), first_key + warp * 16, 0);
  store_sums(dv, arrays.head_of(arrays.dv, kv_head), first_key + warp * 16, 0);
}

void lab::attention_backward(const __half* q, const __half* k, const __half* v, const __half* out,
                             const float* lse, const __half* dout, __half* dq, __half* dk,
                             __half* dv, int batch, int heads, int kv_heads, int tokens, Gpu& gpu) {
  const Arrays arrays{q, k, v, out, dout, lse, dq, dk, dv, heads / kv_heads, tokens};
  const Ledger ledger = prepare(arrays, batch * heads, gpu);
  warpcamp::check(cudaFuncSetAttribute(key_kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                       sizeof(Shared)));
  const dim3 blocks(tiles_in(tokens, key_tile), batch * kv_heads);
  key_kernel<<<blocks, block_size, sizeof(Shared), gpu.stream>>>(arrays, ledger);
  finish_dq(arrays, ledger, batch * heads, gpu);
}
