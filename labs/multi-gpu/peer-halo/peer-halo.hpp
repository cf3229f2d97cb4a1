#pragma once

#include <warpcamp/lab/gpu.hpp>

namespace lab {

/// Makes `sweeps` Jacobi sweeps over a rows x cols grid, which is row-major and on device 0. A
/// sweep sets each inner point to the mean of its four neighbours' values from the sweep before.
/// The outer rows and columns never change.
///
/// The inner rows are shared out among `parts` parts, and part p is swept on device p modulo the
/// number of devices. Each side is 3 to 65,535 long, sweeps is at least 1, and parts is 1 to
/// rows - 2.
void peer_halo(double* grid, int rows, int cols, int sweeps, int parts, Gpu& gpu);

}  // namespace lab
