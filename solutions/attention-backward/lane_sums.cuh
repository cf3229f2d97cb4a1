// The sums of dq, kept in the order of the registers that are added to them: by warp, by group of 8
// columns, and by lane.
#pragma once

#include "ledger.cuh"

constexpr int column_groups = Sums<panel_cols>::groups;

/// Each of the warp's requests is 512 bytes in a row.
__device__ inline void add_to_sums(float* sums, const Sums<panel_cols>& dq, int warp) {
  auto* to = reinterpret_cast<float4*>(sums) + warp * column_groups * warp_size;
#pragma unroll
  for (int group = 0; group < column_groups; ++group) {
    const auto& four = dq.at[group];
    atomicAdd(to + group * warp_size + threadIdx.x % warp_size,
              {four[0], four[1], four[2], four[3]});
  }
}

/// Scales and rounds a chunk. In C++, the compiler splits some of these stores into small ones.
__device__ inline void store_chunk(__half* to, const float (&x)[chunk_cols], float factor) {
  const auto pair = [&](int i) { return pack_halves(x[i] * factor, x[i + 1] * factor); };
  asm volatile("st.global.v4.b32 [%0], {%1, %2, %3, %4};" ::"l"(__cvta_generic_to_global(to)),
               "r"(pair(0)), "r"(pair(2)), "r"(pair(4)), "r"(pair(6))
               : "memory");
}

constexpr int finish_threads = tile_floats / 16;

/// The block scales and rounds one tile, and puts it in order. A thread takes the sums of a quad of
/// neighbouring lanes, which are a chunk of one row and a chunk of the row 8 below.
__global__ void __launch_bounds__(finish_threads) finish_kernel(Arrays arrays, Ledger ledger) {
  const int first_query = blockIdx.x * query_tile;
  const int group = threadIdx.x % column_groups;
  const int quad = threadIdx.x / column_groups % 8;
  const int warp = threadIdx.x / column_groups / 8;
  const auto* sums = reinterpret_cast<const float4*>(ledger.sums_of(blockIdx.y, first_query));
  float upper[chunk_cols];
  float lower[chunk_cols];
#pragma unroll
  for (int i = 0; i < chunk_cols; i += 2) {
    const float4 four = sums[(warp * column_groups + group) * warp_size + 4 * quad + i / 2];
    upper[i] = four.x;
    upper[i + 1] = four.y;
    lower[i] = four.z;
    lower[i + 1] = four.w;
  }
  const Matrix<__half> dq = arrays.head_of(arrays.dq, blockIdx.y);
  const int row = first_query + warp % 4 * 16 + quad;
  const int col = warp / 4 * panel_cols + group * chunk_cols;
  if (row < dq.rows) store_chunk(dq.at(row, col), upper, lab::score_scale);
  if (row + 8 < dq.rows) store_chunk(dq.at(row + 8, col), lower, lab::score_scale);
}

inline void finish_dq(const Arrays& arrays, const Ledger& ledger, int heads, Gpu& gpu) {
  finish_kernel<<<dim3(ledger.tiles, heads), finish_threads, 0, gpu.stream>>>(arrays, ledger);
}
