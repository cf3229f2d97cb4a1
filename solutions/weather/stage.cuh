// One stage of a sweep, with a thread for each cell.
#pragma once

#include "time_loop.cuh"

namespace lab {

// Neighbours read `air`, so `next` must be another field. It may be `start`.
template <Axis axis>
__global__ void stage_kernel(Field start, Field air, Field next, const Rest* rest, Grid grid,
                             double seconds) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const int k = blockIdx.y * blockDim.y + threadIdx.y;
  if (k >= grid.nz || i >= grid.nx) return;

  Air line[5];
#pragma unroll
  for (int j = 0; j < 5; ++j) line[j] = neighbour(axis, air, k, i, j - 2);
  const Air before =
      face_flux(axis, line[0], line[1], line[2], line[3], rest_at_face(axis, rest, k), grid);
  const Air after = face_flux(axis, line[1], line[2], line[3], line[4],
                              rest_at_face(axis, rest, axis == Axis::z ? k + 1 : k), grid);
  next.store(k, i, start.load(k, i) + seconds * tendency(axis, before, after, line[2], grid));
}

// Stage s turns chain[s] into chain[s + 1].
template <Axis axis>
void sweep_by_stages(const Field (&chain)[stages + 1], const Rest* rest, Grid grid,
                     cudaStream_t stream) {
  const dim3 tile(warp_size, 4);
  const dim3 tiles(blocks_for(grid.nx, tile.x), blocks_for(grid.nz, tile.y));
  for (int stage = 0; stage < stages; ++stage) {
    stage_kernel<axis><<<tiles, tile, 0, stream>>>(chain[0], chain[stage], chain[stage + 1], rest,
                                                   grid, stage_seconds(stage, grid));
  }
}

}  // namespace lab
