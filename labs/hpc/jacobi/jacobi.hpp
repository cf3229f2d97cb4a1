#pragma once

#include <warpcamp/lab/gpu.hpp>

namespace lab {

/// Sets `out` to the grid `in` after `sweeps` Jacobi sweeps. A sweep replaces every inner cell by
/// the mean of the values that its four neighbours had before that sweep. The cells of the first
/// and last rows and columns keep their values, and `out` needs those too.
/// changes[s] becomes the largest |new - old| of any cell in sweep s, counting from 0.
///
/// All three are device pointers, and `out` and `changes` start out holding garbage. The grids are
/// rows x cols, row-major. rows and cols are from 3 to 100,000, rows * cols is at most 2^30, and
/// sweeps is at least 1.
void jacobi(const double* in, double* out, double* changes, int rows, int cols, int sweeps,
            Gpu& gpu);

}  // namespace lab
