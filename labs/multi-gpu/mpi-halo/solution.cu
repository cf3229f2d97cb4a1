#include <mpi.h>
// Open MPI's extensions come after it.
#include <mpi-ext.h>

#include <warpcamp/buffer.hpp>
#include <warpcamp/error.hpp>
#include <warpcamp/event.hpp>
#include <warpcamp/stream.hpp>

#include "mpi-halo.hpp"
#include "strip.cuh"

// The four rows of one exchange, all in device memory or all in the host's.
struct Rows {
  double* upper_edge;
  double* lower_edge;
  double* upper_halo;
  double* lower_halo;
};

// All ranks pass a row up, and then all pass one down. MPI_PROC_NULL is nobody, beyond either end.
void swap_rows(const Rows& rows, int cols, int above, int below) {
  MPI_Sendrecv(rows.upper_edge, cols, MPI_DOUBLE, above, 0, rows.lower_halo, cols, MPI_DOUBLE,
               below, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  MPI_Sendrecv(rows.lower_edge, cols, MPI_DOUBLE, below, 0, rows.upper_halo, cols, MPI_DOUBLE,
               above, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

// The halos are ready for whatever `stream` is given next.
void exchange(const Rows& device, double* pinned, int cols, int above, int below,
              cudaStream_t stream) {
  const bool is_direct = MPIX_Query_cuda_support() == 1;
  const Rows host{pinned, pinned + cols, pinned + 2 * cols, pinned + 3 * cols};
  const auto stage = [&](double* to, const double* from, int neighbour) {
    if (is_direct || neighbour == MPI_PROC_NULL) return;
    warpcamp::check(cudaMemcpyAsync(to, from, cols * sizeof(double), cudaMemcpyDefault, stream));
  };
  stage(host.upper_edge, device.upper_edge, above);
  stage(host.lower_edge, device.lower_edge, below);
  // MPI knows nothing of streams, CUDA-aware or not.
  warpcamp::check(cudaStreamSynchronize(stream));
  swap_rows(is_direct ? device : host, cols, above, below);
  stage(device.upper_halo, host.upper_halo, above);
  stage(device.lower_halo, host.lower_halo, below);
}

void lab::mpi_halo(double* slab, double* change, int rows, int cols, int sweeps, Gpu& gpu) {
  int rank = 0;
  int ranks = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  const int above = rank > 0 ? rank - 1 : MPI_PROC_NULL;
  const int below = rank + 1 < ranks ? rank + 1 : MPI_PROC_NULL;
  const int first = first_row(rank, ranks, rows);
  const int last = first_row(rank + 1, ranks, rows);
  const Strip strip = load_strip(slab, first, last, rows, cols, gpu);

  warpcamp::PinnedBuffer<double> pinned(4 * static_cast<size_t>(cols));
  const warpcamp::Stream edge_stream(cudaStreamNonBlocking);
  const warpcamp::Event inner_done(cudaEventDisableTiming);
  const warpcamp::Event edges_done(cudaEventDisableTiming);

  for (int sweep = 0; sweep < sweeps; ++sweep) {
    // The inner rows need no halo. They keep the GPU busy while the host waits for MPI.
    sweep_rows(strip, first + 1, last - 1, sweep, gpu.stream);
    warpcamp::check(cudaEventRecord(inner_done, gpu.stream));

    const Rows device{strip.row(first, sweep), strip.row(last - 1, sweep),
                      strip.row(first - 1, sweep), strip.row(last, sweep)};
    exchange(device, pinned.data(), cols, above, below, edge_stream);
    sweep_rows(strip, first, first + 1, sweep, edge_stream);
    sweep_rows(strip, last - 1, last, sweep, edge_stream);
    warpcamp::check(cudaEventRecord(edges_done, edge_stream));

    warpcamp::check(cudaStreamWaitEvent(gpu.stream, edges_done));
    warpcamp::check(cudaStreamWaitEvent(edge_stream, inner_done));
  }
  *change = store_strip(strip, sweeps, slab, gpu);
  MPI_Allreduce(MPI_IN_PLACE, change, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
}
