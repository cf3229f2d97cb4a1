// Every pair is made once. The block that has a tile's dscores also multiplies them by its keys,
// and adds that part of dq to sums in global memory.
// needs: sm_80
#include <warpcamp/error.hpp>

#include "../tensor-cores/store_sums.cuh"
#include "attention-backward.hpp"
#include "copy_tile.cuh"
#include "row_sums.cuh"
#include "warp_products.cuh"

struct Shared {
  Panels<key_tile> keys, values;
  Panels<query_tile> queries;
  union {  // Many GPUs give a block no more than 99 KB.
    Panels<query_tile> douts;
    Panel<key_tile> dscores;
  };
  Notes notes;
};

// The warp writes the rows of its 16 keys.
__device__ void store_weights(Panel<key_tile>& panel, const Weights& weights, int warp) {
  const int lane = threadIdx.x % warp_size;
#pragma unroll
  for (int query = 0; query < query_tile; query += 16) {
#pragma unroll
    for (int quarter = 0; quarter < 4; ++quarter) {
      const int row = warp * 16 + quarter % 2 * 8 + lane / 4;
      __half* chunk = chunk_at(panel, row, query + quarter / 2 * 8);
      reinterpret_cast<unsigned*>(chunk)[lane % 4] = weights.at[query / 16].at[quarter];
    }
  }
}

// Warp w mixes panel w / 4 of all the keys, for the 16 queries from w % 4 * 16.
__device__ Sums<panel_cols> mix_keys(Panel<key_tile>& dscores, Panels<key_tile>& keys, int warp) {
  Sums<panel_cols> dq = {};
#pragma unroll 2  // Any more, and registers spill.
  for (int key = 0; key < key_tile; key += 16) {
    const Fragment left = load_transposed(dscores, key, warp % 4 * 16);
#pragma unroll
    for (int col = 0; col < panel_cols; col += 16) {
      multiply_add(dq, col, left, load_transposed(keys[warp / 4], key, col));
    }
  }
  return dq;
}

__global__ void __launch_bounds__(block_size) key_kernel(Arrays arrays, Ledger ledger) {
  Shared& shared = shared_as<Shared>();
  const int kv_head = blockIdx.y;
  const int first_key = blockIdx.x * key_tile;
  const int warp = threadIdx.x / warp_size;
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
      __syncthreads();

      Pairs shares = dot_rows(shared.keys, warp * 16, shared.queries);
      make_shares(shares, shared.notes, first_key + warp * 16, first_query);
      add_rows(dv, round_pairs(shares), shared.douts);
      Pairs dscores = dot_rows(shared.values, warp * 16, shared.douts);
      make_dscores(dscores, shares, shared.notes);
      const Weights weights = round_pairs(dscores);
      add_rows(dk, weights, shared.queries);

      __syncthreads();  // All are done with the douts.
      store_weights(shared.dscores, weights, warp);
      __syncthreads();  // All the dscores are there.
      const auto dq = mix_keys(shared.dscores, shared.keys, warp);
      add_to_sums(ledger.sums_of(head, first_query), dq, warp);
      __syncthreads();  // The next step overwrites the tiles.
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
