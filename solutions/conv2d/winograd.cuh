// The sum over channels comes before the way back, so the work is 16 separate matrix products, one
// for each point. A warp takes two of them.
#pragma once

#include "../sgemm/patch.cuh"
#include "transforms.cuh"

constexpr int warps = block_size / warp_size;
constexpr int warp_points = points / warps;
constexpr int patch = 8;
static_assert(block_tiles == lanes_down * patch && block_filters == lanes_across * patch);
using Sums = Patch<patch, patch>;

union Shared {
  Stage stages[2];
  // At the end, half the filters at a time. The padding keeps a warp's stores in different banks.
  float sums[points][quad][lanes_across][block_tiles + lanes_down];
};

// A thread has summed two points of many tiles, and the way back needs all 16 of one. So the sums
// change hands in shared memory.
inline __device__ void store_outputs(const Sums (&patches)[warp_points], Shared& shared,
                                     const Tile& tile, float* out, int first_filter) {
  const int warp = threadIdx.x / warp_size;
  // A thread's sums are stored apart from each other. As vectors they would have to lie in
  // consecutive registers, which puts each in the same register bank as its factor.
  const int lane = threadIdx.x % warp_size;
  const int slot = lane / 16 * 16 + lane % quad * lanes_down + lane / quad % lanes_down;
#pragma unroll
  for (int run = 0; run < patch; run += quad) {
    __syncthreads();
#pragma unroll
    for (int p = 0; p < warp_points; ++p) {
#pragma unroll
      for (int j = 0; j < quad; ++j) {
        float* to = &shared.sums[warp * warp_points + p][j][lane_col()][lane_row()];
#pragma unroll
        for (int i = 0; i < patch; ++i) to[i * lanes_down] = patches[p].sums[i][run + j];
      }
    }
    __syncthreads();
    static_assert(warps == lanes_across, "a warp takes over the filters of one column of lanes");
#pragma unroll
    for (int j = 0; j < quad; ++j) {
      float m[points];
#pragma unroll
      for (int p = 0; p < points; ++p) m[p] = shared.sums[p][j][warp][slot];
      transform_back(tile, m, out, first_filter + warp * quad + spread(run + j, lanes_across));
    }
  }
}
