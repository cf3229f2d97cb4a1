#pragma once

#include <warpcamp/lab/gpu.hpp>

namespace lab {

/// Makes `sweeps` Jacobi sweeps over a rows x cols grid. A sweep sets each inner point to the mean
/// of its four neighbours' values from the sweep before. The outer rows and columns never change.
///
/// Every rank of lab::communicator() makes this call, with its GPU current. `slab` holds that
/// rank's rows alone, row-major: from first_row(rank, ranks, rows) up to the next rank's. On every
/// rank, set `change` to the largest change that the last sweep made anywhere in the grid. Both are
/// in device memory.
/// Each side is 3 to 65,535 long, each rank has at least one row, and sweeps is at least 1.
void nccl_halo(double* slab, double* change, int rows, int cols, int sweeps, Gpu& gpu);

}  // namespace lab
