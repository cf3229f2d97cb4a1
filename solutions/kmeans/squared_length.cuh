// |x|^2, for a row of coordinates in registers or in a tile.
#pragma once

#include "lloyd.cuh"

template <int quads>
__device__ float squared_length(const float4* row) {
  float sum = 0;
#pragma unroll
  for (int q = 0; q < quads; ++q) sum = add_dot(sum, row[q], row[q]);
  return sum;
}
