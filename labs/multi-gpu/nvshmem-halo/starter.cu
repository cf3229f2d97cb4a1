#include "nvshmem-halo.hpp"
#include "symmetric_strip.cuh"

__global__ void send_kernel(double* halo, const double* edge, int cols, int pe) {
  nvshmemx_double_put_nbi_block(halo, edge, cols, pe);
}

void lab::nvshmem_halo(double* slab, int rows, int cols, int sweeps, Gpu& gpu) {
  start_nvshmem();
  const int pe = nvshmem_my_pe();
  const auto room = symmetric_zeros<double>(room_for_strips(rows, cols));
  const Strip strip = strip_of(pe, room.get(), rows, cols);
  copy_in(strip, slab, gpu.stream);

  for (int sweep = 0; sweep < sweeps; ++sweep) {
    const auto send = [&](int row, int to) {
      double* halo = strip_of(to, room.get(), rows, cols).row(row, sweep);
      send_kernel<<<1, 256, 0, gpu.stream>>>(halo, strip.row(row, sweep), cols, to);
    };
    if (strip.first > 0) send(strip.first, pe - 1);
    if (strip.last < rows) send(strip.last - 1, pe + 1);
    // TODO: nobody knows when a halo has come. Send a signal with each row, and wait for the
    // neighbours' in a kernel, before the first and last rows are swept. About 15 lines.
    sweep_rows(strip, strip.first, strip.last, sweep, gpu.stream);
  }
  copy_out(strip, sweeps, slab, gpu.stream);
}
