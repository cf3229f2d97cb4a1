// Do four sweeps for each trip through memory. Each sweep spoils one more ring of a warp's tile,
// whose outer neighbours are missing, so the halo is four cells deep and only the middle is stored.
// Sweeps that are left over go to the kernel of batch-loads, which is the fastest for one.
#include <warpcamp/error.hpp>

#include "jacobi.hpp"
#include "one_sweep.cuh"

constexpr int fused = 4;
constexpr int warps = 4;
constexpr int kept_rows = 12;
constexpr int kept_cols = warp_size - 2 * fused;
constexpr int tile_rows = kept_rows + 2 * fused;

__global__ void __launch_bounds__(warps* warp_size)
    fused_kernel(const double* __restrict__ from, double* __restrict__ to, double* largest,
                 int rows, int cols) {
  const int lane = threadIdx.x % warp_size;
  const int col = (blockIdx.x * warps + threadIdx.x / warp_size) * kept_cols + lane - fused;
  const int top = blockIdx.y * kept_rows - fused;
  const bool keeps_column = lane >= fused && lane < warp_size - fused && col < cols;
  const unsigned inner_rows = col > 0 && col < cols - 1 ? rows - 2 : 0;

  // What is loaded for a cell outside the grid does not matter: only edge cells are next to it.
  double column[tile_rows];
#pragma unroll
  for (int r = 0; r < tile_rows; ++r) {
    column[r] = from[min(max(top + r, 0), rows - 1) * cols + min(max(col, 0), cols - 1)];
  }

  double changes[fused];
#pragma unroll
  for (int sweep = 0; sweep < fused; ++sweep) {
    double change = 0;
    double above = column[sweep];
#pragma unroll
    for (int r = sweep + 1; r < tile_rows - sweep - 1; ++r) {
      const double old = column[r];
      const double sides = __shfl_up_sync(all_lanes, old, 1) + __shfl_down_sync(all_lanes, old, 1);
      // Unsigned, a row above the first inner one is huge, so one test does for both ends.
      if (static_cast<unsigned>(top + r - 1) < inner_rows) {
        column[r] = 0.25 * ((above + column[r + 1]) + sides);
      }
      if (r >= fused && r < fused + kept_rows) change = larger(change, fabs(column[r] - old));
      above = old;
    }
    changes[sweep] = keeps_column ? change : 0;
  }

#pragma unroll
  for (int r = fused; r < fused + kept_rows; ++r) {
    if (keeps_column && top + r < rows) to[(top + r) * cols + col] = column[r];
  }
  raise_largest<warps>(largest, changes);
}

void lab::jacobi(const double* in, double* out, double* changes, int rows, int cols, int sweeps,
                 Gpu& gpu) {
  constexpr int block_cols = warps * kept_cols;
  const dim3 blocks((cols + block_cols - 1) / block_cols, (rows + kept_rows - 1) / kept_rows);
  double* spare = gpu.scratch<double>(rows * cols);
  warpcamp::check(cudaMemsetAsync(changes, 0, sweeps * sizeof(double), gpu.stream));

  const double* from = in;
  int sweep = 0;
  for (int passes = sweeps / fused + sweeps % fused; passes > 0; --passes) {
    double* to = passes % 2 == 1 ? out : spare;
    if (sweeps - sweep >= fused) {
      fused_kernel<<<blocks, warps * warp_size, 0, gpu.stream>>>(from, to, changes + sweep, rows,
                                                                 cols);
      sweep += fused;
    } else {
      one_sweep::launch(from, to, changes + sweep, rows, cols, gpu.stream);
      ++sweep;
    }
    from = to;
  }
}
