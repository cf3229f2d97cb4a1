// Load a thread's whole strip into registers before computing any of it. The solution's loop has
// one new row on its way from memory at a time; this has ten.
#include <warpcamp/error.hpp>

#include "jacobi.hpp"
#include "one_sweep.cuh"

void lab::jacobi(const double* in, double* out, double* changes, int rows, int cols, int sweeps,
                 Gpu& gpu) {
  double* spare = gpu.scratch<double>(rows * cols);
  warpcamp::check(cudaMemsetAsync(changes, 0, sweeps * sizeof(double), gpu.stream));

  const double* from = in;
  for (int sweep = 0; sweep < sweeps; ++sweep) {
    double* to = (sweeps - sweep) % 2 == 1 ? out : spare;
    one_sweep::launch(from, to, changes + sweep, rows, cols, gpu.stream);
    from = to;
  }
}
