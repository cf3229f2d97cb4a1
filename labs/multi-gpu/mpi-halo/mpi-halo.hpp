#pragma once

#include <warpcamp/lab/gpu.hpp>

namespace lab {

/// A rank owns the rows from this one up to the next rank's.
inline int first_row(int rank, int ranks, int rows) {
  return static_cast<int>(static_cast<long>(rank) * rows / ranks);
}

/// Makes `sweeps` Jacobi sweeps over a rows x cols grid. A sweep sets each inner point to the mean
/// of its four neighbours' values from the sweep before. The outer rows and columns never change.
///
/// Every rank of MPI_COMM_WORLD makes this call, with MPI started and its GPU current. `slab` holds
/// that rank's rows alone, row-major, in device memory. `change` points to host memory: on every
/// rank, set it to the largest change that the last sweep made anywhere in the grid.
/// Each side is 3 to 65,535 long, each rank has at least one row, and sweeps is at least 1.
void mpi_halo(double* slab, double* change, int rows, int cols, int sweeps, Gpu& gpu);

}  // namespace lab
