// All sweeps in one launch. Threads put single values, and one vouches for them after a grid sync.
// expect: pass
#include <cooperative_groups.h>

#include "nvshmem-halo.hpp"
#include "symmetric_strip.cuh"

__device__ double* row_of(const Strip& strip, int row, int sweep) {
  return strip.copies[sweep % 2] + static_cast<size_t>(row - strip.first + 1) * strip.cols;
}

__global__ void solve_kernel(Strip own, Strip above, Strip below, uint64_t* signals, int sweeps) {
  const auto grid = cooperative_groups::this_grid();
  const auto thread = static_cast<int>(grid.thread_rank());
  const auto threads = static_cast<int>(grid.size());
  const int cols = own.cols;
  const int pe = nvshmem_my_pe();
  const bool has_above = own.first > 0;
  const bool has_below = own.last < own.rows;
  for (int sweep = 0; sweep < sweeps; ++sweep) {
    const auto put_row = [&](const Strip& theirs, int row, int to) {
      for (int col = thread; col < cols; col += threads)
        nvshmem_double_p(row_of(theirs, row, sweep) + col, row_of(own, row, sweep)[col], to);
    };
    if (has_above) put_row(above, own.first, pe - 1);
    if (has_below) put_row(below, own.last - 1, pe + 1);
    grid.sync();
    if (thread == 0) {
      nvshmem_fence();
      if (has_above) nvshmemx_signal_op(signals + 1, sweep + 1, NVSHMEM_SIGNAL_SET, pe - 1);
      if (has_below) nvshmemx_signal_op(signals, sweep + 1, NVSHMEM_SIGNAL_SET, pe + 1);
      if (has_above) nvshmem_signal_wait_until(signals, NVSHMEM_CMP_GT, sweep);
      if (has_below) nvshmem_signal_wait_until(signals + 1, NVSHMEM_CMP_GT, sweep);
    }
    grid.sync();
    for (int i = thread; i < (own.last - own.first) * cols; i += threads) {
      const int row = own.first + i / cols;
      const int col = i % cols;
      const double* here = row_of(own, row, sweep) + col;
      const bool is_fixed = row == 0 || row == own.rows - 1 || col == 0 || col == cols - 1;
      row_of(own, row, sweep + 1)[col] =
          is_fixed ? *here : (here[-cols] + here[cols] + here[-1] + here[1]) / 4;
    }
    grid.sync();
  }
}

void lab::nvshmem_halo(double* slab, int rows, int cols, int sweeps, Gpu& gpu) {
  start_nvshmem();
  const auto room = symmetric_zeros<double>(room_for_strips(rows, cols));
  const auto signals = symmetric_zeros<uint64_t>(2);
  const auto strip = [&](int step) {
    return strip_of(nvshmem_my_pe() + step, room.get(), rows, cols);
  };
  copy_in(strip(0), slab, gpu.stream);
  launch_together(solve_kernel, gpu.sm_count, 128, gpu.stream, strip(0), strip(-1), strip(1),
                  signals.get(), sweeps);
  copy_out(strip(0), sweeps, slab, gpu.stream);
}
