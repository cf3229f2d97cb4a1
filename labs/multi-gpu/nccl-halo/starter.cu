#include <warpcamp/lab/nccl.hpp>

#include "../mpi-halo/strip.cuh"
#include "nccl-halo.hpp"

using warpcamp::check;

void lab::nccl_halo(double* slab, double* change, int rows, int cols, int sweeps, Gpu& gpu) {
  ncclComm_t comm = communicator();
  int rank = 0;
  int ranks = 0;
  check(ncclCommUserRank(comm, &rank));
  check(ncclCommCount(comm, &ranks));
  const int first = first_row(rank, ranks, rows);
  const int last = first_row(rank + 1, ranks, rows);
  const Strip strip = load_strip(slab, first, last, rows, cols, gpu);

  for (int sweep = 0; sweep < sweeps; ++sweep) {
    // TODO: every rank sends before it receives, so all wait for ever. Mend that, and then let the
    // rows travel while the inner ones are swept. About 20 lines.
    if (rank > 0) {
      check(ncclSend(strip.row(first, sweep), cols, ncclDouble, rank - 1, comm, gpu.stream));
      check(ncclRecv(strip.row(first - 1, sweep), cols, ncclDouble, rank - 1, comm, gpu.stream));
    }
    if (rank + 1 < ranks) {
      check(ncclSend(strip.row(last - 1, sweep), cols, ncclDouble, rank + 1, comm, gpu.stream));
      check(ncclRecv(strip.row(last, sweep), cols, ncclDouble, rank + 1, comm, gpu.stream));
    }
    sweep_rows(strip, first, last, sweep, gpu.stream);
  }
  // TODO: this is the largest change in this rank's rows only. 1 line.
  finish_strip(strip, sweeps, slab, change, gpu.stream);
}
