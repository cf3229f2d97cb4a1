// A whole warp for every row, however short, with a shuffle sum.
#include "spmv.hpp"

#include "vectors.cuh"

using lab::Csr;

__global__ void warp_rows(Csr a, const double* x, double* y) {
  int row = blockIdx.x * 4 + threadIdx.x / 32;
  int lane = threadIdx.x % 32;
  if (row >= a.rows) return;
  double sum = 0;
  for (int k = a.row_starts[row] + lane; k < a.row_starts[row + 1]; k += 32) {
    sum += a.values[k] * x[a.columns[k]];
  }
  for (int d = 16; d > 0; d /= 2) sum += __shfl_down_sync(0xffffffff, sum, d);
  if (lane == 0) y[row] = sum;
}

void multiply(const Csr& a, const double* x, double* y, Gpu& gpu) {
  warp_rows<<<(a.rows + 3) / 4, 128, 0, gpu.stream>>>(a, x, y);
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
