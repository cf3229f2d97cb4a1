#include <mpi.h>

#include "mpi-halo.hpp"
#include "strip.cuh"

void lab::mpi_halo(double* slab, double* change, int rows, int cols, int sweeps, Gpu& gpu) {
  int rank = 0;
  int ranks = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  const int first = first_row(rank, ranks, rows);
  const int last = first_row(rank + 1, ranks, rows);
  const Strip strip = load_strip(slab, first, last, rows, cols, gpu);

  for (int sweep = 0; sweep < sweeps; ++sweep) {
    // TODO: fill the halos, rows first - 1 and last, from the ranks that own those. About 40 lines.
    sweep_rows(strip, first, last, sweep, gpu.stream);
  }
  // TODO: this is the largest change in this rank's rows only. 1 line.
  *change = store_strip(strip, sweeps, slab, gpu);
}
