// Scratch for each tile of queries, and the kernel that gets it ready.
#pragma once

#include "pairs.cuh"

constexpr int tile_floats = query_tile * head_size;

/// Tiles are whole even at the end of a head, so that nothing here needs a test of bounds.
struct Ledger {
  Notes* notes;
  float* sums;  ///< of dq, to which the blocks of all the keys add
  int tiles;    ///< in each head

  __device__ int index_of(int head, int first_query) const {
    return head * tiles + first_query / query_tile;
  }
  __device__ Notes& notes_of(int head, int first_query) const {
    return notes[index_of(head, first_query)];
  }
  __device__ float* sums_of(int head, int first_query) const {
    return sums + index_of(head, first_query) * tile_floats;
  }
};

struct alignas(16) Chunk {
  __half at[chunk_cols];
};

/// The block writes one tile's notes, and clears its sums. Half a warp takes a row.
__global__ void __launch_bounds__(block_size) prepare_kernel(Arrays arrays, Ledger ledger) {
  constexpr int lanes = head_size / chunk_cols;
  const int first_query = blockIdx.x * query_tile;
  Notes& notes = ledger.notes_of(blockIdx.y, first_query);
#pragma unroll
  for (int pass = 0; pass < query_tile; pass += block_size / lanes) {
    const int row = pass + threadIdx.x / lanes;
    const int query = blockIdx.y * arrays.tokens + first_query + row;
    float lse = 0;
    float delta = 0;
    if (first_query + row < arrays.tokens) {
      const int chunk = query * lanes + threadIdx.x % lanes;
      const Chunk out = reinterpret_cast<const Chunk*>(arrays.out)[chunk];
      const Chunk dout = reinterpret_cast<const Chunk*>(arrays.dout)[chunk];
      lse = arrays.lse[query] * log2_e;
      for (int i = 0; i < chunk_cols; ++i) delta += float{out.at[i]} * float{dout.at[i]};
    }
    for (int distance = lanes / 2; distance > 0; distance /= 2) {
      delta += __shfl_xor_sync(all_lanes, delta, distance);
    }
    if (threadIdx.x % lanes == 0) {
      notes.lse[row] = lse;
      notes.delta[row] = delta;
    }
  }
  auto* sums = reinterpret_cast<float4*>(ledger.sums_of(blockIdx.y, first_query));
#pragma unroll
  for (int pass = 0; pass < tile_floats / 4; pass += block_size) sums[pass + threadIdx.x] = {};
}

inline Ledger prepare(const Arrays& arrays, int heads, Gpu& gpu) {
  const int tiles = tiles_in(arrays.tokens, query_tile);
  const size_t count = size_t{1} * heads * tiles;
  const Ledger ledger{gpu.scratch<Notes>(count), gpu.scratch<float>(count * tile_floats), tiles};
  prepare_kernel<<<dim3(tiles, heads), block_size, 0, gpu.stream>>>(arrays, ledger);
  return ledger;
}
