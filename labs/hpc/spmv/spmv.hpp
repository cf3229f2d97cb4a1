#pragma once

#include <warpcamp/lab/gpu.hpp>

namespace lab {

/// A matrix in compressed sparse rows. Row i holds values[k] in column columns[k], for each k from
/// row_starts[i] up to, but not including, row_starts[i + 1]. Within a row the columns rise.
struct Csr {
  int rows;
  int cols;
  int nonzeros;           ///< row_starts[rows]: from 0 to 2 billion
  const int* row_starts;  ///< rows + 1 of them. A row may be empty.
  const int* columns;
  const double* values;
};

/// Sets y = A x, where the first six arguments are the Csr of A. x has `cols` elements, and y
/// `rows`.
///
/// If `iterations` is above 0, A is symmetric and positive definite. Then also set u, of `rows`
/// elements, to the result of that many steps of conjugate gradients on A u = y, from u = 0. It
/// approaches x. Once the residual is exactly 0, further steps leave it as it is.
/// If `iterations` is 0, do not touch u.
///
/// All are device pointers, and y and u start out holding garbage.
void spmv(int rows, int cols, int nonzeros, const int* row_starts, const int* columns,
          const double* values, const double* x, double* y, int iterations, double* u, Gpu& gpu);

}  // namespace lab
