#pragma once

#include <warpcamp/lab/gpu.hpp>

namespace lab {

/// Makes `sweeps` Jacobi sweeps over a rows x cols grid. A sweep sets each inner point to the mean
/// of its four neighbours' values from the sweep before. The outer rows and columns never change.
///
/// Every PE makes this call, with its GPU current. `slab` holds that PE's rows alone, row-major:
/// from first_row(pe, pes, rows) up to the next PE's. It is device memory, but not symmetric.
/// Each side is 3 to 65,535 long, each PE has at least one row, and sweeps is at least 1.
void nvshmem_halo(double* slab, int rows, int cols, int sweeps, Gpu& gpu);

}  // namespace lab
