// A thread for each entry finds its row by binary search, and adds to y with an atomic.
#include "spmv.hpp"

#include "vectors.cuh"

using lab::Csr;

__global__ void entry_kernel(Csr a, const double* x, double* y) {
  int k = blockIdx.x * blockDim.x + threadIdx.x;
  if (k >= a.nonzeros) return;
  int lo = 0, hi = a.rows;
  while (hi - lo > 1) {
    int mid = lo + (hi - lo) / 2;
    if (a.row_starts[mid] <= k)
      lo = mid;
    else
      hi = mid;
  }
  atomicAdd(&y[lo], a.values[k] * x[a.columns[k]]);
}

void multiply(const Csr& a, const double* x, double* y, Gpu& gpu) {
  cudaMemsetAsync(y, 0, a.rows * sizeof(double), gpu.stream);
  entry_kernel<<<a.nonzeros / 256 + 1, 256, 0, gpu.stream>>>(a, x, y);
}

void lab::spmv(int rows, int cols, int nonzeros, const int* row_starts, const int* columns,
               const double* values, const double* x, double* y, int iterations, double* u,
               Gpu& gpu) {
  const Csr a{rows, cols, nonzeros, row_starts, columns, values};
  multiply(a, x, y, gpu);
  if (iterations == 0) return;
  double* r = gpu.scratch<double>(rows);
  double* p = gpu.scratch<double>(rows);
  double* ap = gpu.scratch<double>(rows);
  double* dots = gpu.scratch<double>(3);
  cudaMemsetAsync(u, 0, rows * sizeof(double), gpu.stream);
  cudaMemcpyAsync(r, y, rows * sizeof(double), cudaMemcpyDeviceToDevice, gpu.stream);
  cudaMemcpyAsync(p, y, rows * sizeof(double), cudaMemcpyDeviceToDevice, gpu.stream);
  dot(dots, r, r, rows, gpu);
  for (int step = 0; step < iterations; step++) {
    double* before = dots + step % 2;
    double* after = dots + (step + 1) % 2;
    multiply(a, p, ap, gpu);
    dot(dots + 2, p, ap, rows, gpu);
    Ratio alpha{before, dots + 2};
    add_scaled(u, u, alpha, p, rows, gpu);
    add_scaled(r, r, -alpha, ap, rows, gpu);
    dot(after, r, r, rows, gpu);
    add_scaled(p, r, Ratio{after, before}, p, rows, gpu);
  }
}
