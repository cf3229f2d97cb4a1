// Load each cell once, and get its left and right neighbours from the lanes beside it. A warp then
// holds a tile in its registers, a column to a lane. The tile's outer ring, its halo, has
// neighbours missing, so tiles overlap. A stepping stone: DRAM moves the same bytes as before.
#include <warpcamp/error.hpp>

#include "jacobi.hpp"
#include "largest_change.cuh"

constexpr int halo = 1;
constexpr int warps = 4;
constexpr int kept_rows = 12;
constexpr int kept_cols = warp_size - 2 * halo;
constexpr int tile_rows = kept_rows + 2 * halo;

__global__ void __launch_bounds__(warps* warp_size)
    tile_kernel(const double* __restrict__ from, double* __restrict__ to, double* largest, int rows,
                int cols) {
  const int lane = threadIdx.x % warp_size;
  const int col = (blockIdx.x * warps + threadIdx.x / warp_size) * kept_cols + lane - halo;
  const int top = blockIdx.y * kept_rows - halo;
  const bool keeps_column = lane >= halo && lane < warp_size - halo && col < cols;
  const bool inner_column = col > 0 && col < cols - 1;

  // What is loaded for a cell outside the grid does not matter: only edge cells are next to it.
  double column[tile_rows];
#pragma unroll
  for (int r = 0; r < tile_rows; ++r) {
    column[r] = from[min(max(top + r, 0), rows - 1) * cols + min(max(col, 0), cols - 1)];
  }

  double change = 0;
  double above = column[0];  // as it was before this sweep
#pragma unroll
  for (int r = 1; r < tile_rows - 1; ++r) {
    const double old = column[r];
    const double sides = __shfl_up_sync(all_lanes, old, 1) + __shfl_down_sync(all_lanes, old, 1);
    if (inner_column && top + r > 0 && top + r < rows - 1) {
      column[r] = 0.25 * ((above + column[r + 1]) + sides);
    }
    change = larger(change, fabs(column[r] - old));
    above = old;
  }

#pragma unroll
  for (int r = halo; r < halo + kept_rows; ++r) {
    if (keeps_column && top + r < rows) to[(top + r) * cols + col] = column[r];
  }
  const double changes[] = {keeps_column ? change : 0};
  raise_largest<warps>(largest, changes);
}

void lab::jacobi(const double* in, double* out, double* changes, int rows, int cols, int sweeps,
                 Gpu& gpu) {
  constexpr int block_cols = warps * kept_cols;
  const dim3 blocks((cols + block_cols - 1) / block_cols, (rows + kept_rows - 1) / kept_rows);
  double* spare = gpu.scratch<double>(rows * cols);
  warpcamp::check(cudaMemsetAsync(changes, 0, sweeps * sizeof(double), gpu.stream));

  const double* from = in;
  for (int sweep = 0; sweep < sweeps; ++sweep) {
    double* to = (sweeps - sweep) % 2 == 1 ? out : spare;
    tile_kernel<<<blocks, warps * warp_size, 0, gpu.stream>>>(from, to, changes + sweep, rows,
                                                              cols);
    from = to;
  }
}
