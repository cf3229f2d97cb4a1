// Four sweeps in one kernel. A block treats its tile like a slab: it loads a deep halo, and sweeps
// in registers and shared memory until that is spent. Memory is crossed a quarter as often.
#include <warpcamp/error.hpp>

#include "deep_halos.cuh"
#include "peer-halo.hpp"

constexpr int fused = 4;
constexpr int tile_cols = 128;  // a thread for each
constexpr int tile_rows = 24;
constexpr int kept_cols = tile_cols - 2 * fused;
constexpr int kept_rows = tile_rows - 2 * fused;

// `in` and `out` point to row `first`. Rows from `sweeps` before that to `sweeps` after the last
// are read, where the grid has them.
__global__ void fused_kernel(const double* in, double* out, int first, int last, int rows, int cols,
                             int sweeps) {
  __shared__ double tile[tile_rows][tile_cols];
  const int x = threadIdx.x;
  const int col = static_cast<int>(blockIdx.x) * kept_cols - fused + x;
  const int top = first + static_cast<int>(blockIdx.y) * kept_rows - fused;
  const auto offset = [&](int y) { return static_cast<ptrdiff_t>(top + y - first) * cols + col; };

  // A thread keeps its column in registers, and shares it for the sake of those on either side.
  double column[tile_rows];
#pragma unroll
  for (int y = 0; y < tile_rows; ++y) {
    const bool is_held = top + y >= max(first - sweeps, 0) && top + y < min(last + sweeps, rows);
    column[y] = is_held && col >= 0 && col < cols ? in[offset(y)] : 0;
  }
  const bool is_inner = x > 0 && x < tile_cols - 1 && col > 0 && col < cols - 1;
  for (int sweep = 0; sweep < sweeps; ++sweep) {
#pragma unroll
    for (int y = 1; y < tile_rows - 1; ++y) tile[y][x] = column[y];
    __syncthreads();
    double above = column[0];
#pragma unroll
    for (int y = 1; y < tile_rows - 1; ++y) {
      const double old = column[y];
      if (is_inner && top + y > 0 && top + y < rows - 1) {
        column[y] = (above + column[y + 1] + tile[y][x - 1] + tile[y][x + 1]) / 4;
      }
      above = old;
    }
    __syncthreads();
  }
  if (x < fused || x >= tile_cols - fused || col >= cols) return;
#pragma unroll
  for (int y = fused; y < tile_rows - fused; ++y) {
    if (top + y < last) out[offset(y)] = column[y];
  }
}

void lab::peer_halo(double* grid, int rows, int cols, int sweeps, int parts, Gpu& gpu) {
  const int depth = halo_depth(rows, parts);
  const std::vector<Slab> slabs = deal_out(grid, rows, cols, parts, gpu, depth);
  int pass = 0;  // It is now a launch, and not a sweep, that swaps a slab's two copies.
  for (int sweep = 0; sweep < sweeps; ++pass) {
    if (sweep > 0 && sweep % depth == 0) exchange_halos(slabs, depth, pass);
    const int count = std::min({fused, depth - sweep % depth, sweeps - sweep});
    const int spare = depth - count - sweep % depth;
    for (const Slab& slab : slabs) {
      const int first = std::max(slab.first - spare, 1);
      const int last = std::min(slab.last + spare, rows - 1);
      const dim3 blocks((cols + kept_cols - 1) / kept_cols,
                        (last - first + kept_rows - 1) / kept_rows);
      warpcamp::check(cudaSetDevice(slab.device));
      fused_kernel<<<blocks, tile_cols, 0, slab.stream>>>(
          slab.row(first, pass), slab.row(first, pass + 1), first, last, rows, cols, count);
    }
    sweep += count;
  }
  collect(slabs, pass, grid, gpu);
}
