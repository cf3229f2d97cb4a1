// From global memory to swizzled panels, 16 bytes at a time.
#pragma once

#include "../tensor-cores/swizzle.cuh"
#include "panels.cuh"

/// The whole block calls this. Zeros stand in for the tokens past the end.
template <int block_size, int rows>
__device__ void load_tile(Panels<rows>& to, const __half* head, int first_token, int tokens) {
  for (int i = threadIdx.x * chunk_cols; i < rows * head_size; i += block_size * chunk_cols) {
    const int row = i / head_size;
    const int col = i % head_size;
    uint4 chunk = {};
    if (first_token + row < tokens) {
      chunk = *reinterpret_cast<const uint4*>(head + first_token * head_size + i);
    }
    *reinterpret_cast<uint4*>(chunk_at(to[col / panel_cols], row, col % panel_cols)) = chunk;
  }
}
