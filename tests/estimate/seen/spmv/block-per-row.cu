// A block of 64 threads for each row, however short, with a shared tree.
#include "spmv.hpp"
#include "vectors.cuh"

__global__ void multiply(lab::Csr a, const double* x, double* y) {
  __shared__ double partial[64];
  int row = blockIdx.x;
  int t = threadIdx.x;
  double sum = 0;
  for (int k = a.row_starts[row] + t; k < a.row_starts[row + 1]; k += 64) {
    sum += a.values[k] * x[a.columns[k]];
  }
  partial[t] = sum;
  __syncthreads();
  for (int s = 32; s > 0; s /= 2) {
    if (t < s) partial[t] += partial[t + s];
    __syncthreads();
  }
  if (t == 0) y[row] = partial[0];
}

void lab::spmv(int rows, int cols, int nonzeros, const int* row_starts, const int* columns,
               const double* values, const double* x, double* y, int iterations, double* u,
               Gpu& gpu) {
  const Csr a{rows, cols, nonzeros, row_starts, columns, values};
  multiply<<<rows, 64, 0, gpu.stream>>>(a, x, y);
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
    multiply<<<rows, 64, 0, gpu.stream>>>(a, p, ap);
    dot(p_ap, p, ap, rows, gpu);
    Ratio alpha{before, p_ap};
    add_scaled(u, u, alpha, p, rows, gpu);
    add_scaled(r, r, -alpha, ap, rows, gpu);
    dot(after, r, r, rows, gpu);
    add_scaled(p, r, Ratio{after, before}, p, rows, gpu);
  }
}
