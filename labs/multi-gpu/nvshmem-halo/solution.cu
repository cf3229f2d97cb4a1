#include "nvshmem-halo.hpp"
#include "symmetric_strip.cuh"

// Each PE has a signal for either halo, which counts the rows that have come to it.
enum Side { upper, lower, sides };

__global__ void send_kernel(double* halo, const double* edge, int cols, uint64_t* signal, int pe) {
  nvshmemx_double_put_signal_nbi_block(halo, edge, cols, signal, 1, NVSHMEM_SIGNAL_ADD, pe);
}

// A neighbour may be a sweep ahead, so its signal may already be past `count`.
__global__ void wait_kernel(uint64_t* signals, uint64_t count, bool has_upper, bool has_lower) {
  nvshmem_quiet();  // This PE's rows have landed: the next cannot overtake them.
  if (has_upper) nvshmem_signal_wait_until(signals + upper, NVSHMEM_CMP_GE, count);
  if (has_lower) nvshmem_signal_wait_until(signals + lower, NVSHMEM_CMP_GE, count);
}

void lab::nvshmem_halo(double* slab, int rows, int cols, int sweeps, Gpu& gpu) {
  start_nvshmem();
  const int pe = nvshmem_my_pe();
  const auto room = symmetric_zeros<double>(room_for_strips(rows, cols));
  const auto signals = symmetric_zeros<uint64_t>(sides);
  const Strip strip = strip_of(pe, room.get(), rows, cols);
  const bool has_upper = strip.first > 0;
  const bool has_lower = strip.last < rows;
  copy_in(strip, slab, gpu.stream);

  for (int sweep = 0; sweep < sweeps; ++sweep) {
    // This overwrites the halo of two sweeps ago. The neighbour has done with that: it has since
    // sent the row that the last sweep waited for.
    const auto send = [&](int row, int to, Side its_side) {
      double* halo = strip_of(to, room.get(), rows, cols).row(row, sweep);
      send_kernel<<<1, 256, 0, gpu.stream>>>(halo, strip.row(row, sweep), cols,
                                             signals.get() + its_side, to);
      warpcamp::check_launch();
    };
    if (has_upper) send(strip.first, pe - 1, lower);
    if (has_lower) send(strip.last - 1, pe + 1, upper);

    // The rows travel while the inner ones are swept.
    sweep_rows(strip, strip.first + 1, strip.last - 1, sweep, gpu.stream);
    launch_together(wait_kernel, 1, 1, gpu.stream, signals.get(), sweep + 1, has_upper, has_lower);
    sweep_rows(strip, strip.first, strip.first + 1, sweep, gpu.stream);
    sweep_rows(strip, strip.last - 1, strip.last, sweep, gpu.stream);
  }
  copy_out(strip, sweeps, slab, gpu.stream);
}
