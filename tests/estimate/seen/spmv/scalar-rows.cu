// A thread adds up each row.
#include "spmv.hpp"
#include "vectors.cuh"

__global__ void multiply(lab::Csr a, const double* x, double* y) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= a.rows) return;
  double sum = 0;
  for (int k = a.row_starts[row]; k < a.row_starts[row + 1]; k++) {
    sum += a.values[k] * x[a.columns[k]];
  }
  y[row] = sum;
}

void lab::spmv(int rows, int cols, int nonzeros, const int* row_starts, const int* columns,
               const double* values, const double* x, double* y, int iterations, double* u,
               Gpu& gpu) {
  const Csr a{rows, cols, nonzeros, row_starts, columns, values};
  multiply<<<(rows + 127) / 128, 128, 0, gpu.stream>>>(a, x, y);
  if (iterations == 0) return;
  double* r = gpu.scratch<double>(rows);
  double* p = gpu.scratch<double>(rows);
  double* ap = gpu.scratch<double>(rows);
  double* p_ap = gpu.scratch<double>(1);
  double* squares = gpu.scratch<double>(2);
  cudaMemsetAsync(u, 0, rows * sizeof(double), gpu.stream);
  cudaMemcpyAsync(r, y, rows * sizeof(double), cudaMemcpyDeviceToDevice, gpu.stream);
  cudaMemcpyAsync(p, y, rows * sizeof(double), cudaMemcpyDeviceToDevice, gpu.stream);
  dot(squares, r, r, rows, gpu);
  for (int step = 0; step < iterations; step++) {
    double* before = squares + step % 2;
    double* after = squares + (step + 1) % 2;
    multiply<<<(rows + 127) / 128, 128, 0, gpu.stream>>>(a, p, ap);
    dot(p_ap, p, ap, rows, gpu);
    Ratio alpha{before, p_ap};
    add_scaled(u, u, alpha, p, rows, gpu);
    add_scaled(r, r, -alpha, ap, rows, gpu);
    dot(after, r, r, rows, gpu);
    add_scaled(p, r, Ratio{after, before}, p, rows, gpu);
  }
}
