#include <warpcamp/error.hpp>

#include "spmv.hpp"
#include "vectors.cuh"

using lab::add_scaled;
using lab::Csr;
using lab::dot;
using lab::Ratio;

constexpr int block_size = 256;

__global__ void multiply_kernel(Csr a, const double* x, double* y) {
  const int row = blockIdx.x * block_size + threadIdx.x;
  if (row >= a.rows) return;
  // TODO: this takes each row's first entry alone. Add them all, which is two lines. Then share
  // each row among neighbouring lanes, which is about 8 more.
  const int k = a.row_starts[row];
  y[row] = k < a.row_starts[row + 1] ? a.values[k] * x[a.columns[k]] : 0;
}

void multiply(const Csr& a, const double* x, double* y, Gpu& gpu) {
  const int blocks = (a.rows + block_size - 1) / block_size;
  multiply_kernel<<<blocks, block_size, 0, gpu.stream>>>(a, x, y);
}

void solve(const Csr& a, const double* y, int iterations, double* u, Gpu& gpu) {
  const int n = a.rows;
  auto* r = gpu.scratch<double>(n);        // the residual, y - A u
  auto* p = gpu.scratch<double>(n);        // the direction of the next step
  auto* ap = gpu.scratch<double>(n);       // A p
  auto* p_ap = gpu.scratch<double>(1);     // p . A p
  auto* squares = gpu.scratch<double>(2);  // r . r before and after a step, by turns
  warpcamp::check(cudaMemsetAsync(u, 0, n * sizeof(double), gpu.stream));
  warpcamp::check(cudaMemcpyAsync(r, y, n * sizeof(double), cudaMemcpyDeviceToDevice, gpu.stream));
  warpcamp::check(cudaMemcpyAsync(p, y, n * sizeof(double), cudaMemcpyDeviceToDevice, gpu.stream));
  warpcamp::check(cudaMemsetAsync(squares, 0, 2 * sizeof(double), gpu.stream));
  dot(squares, r, r, n, gpu);

  for (int step = 0; step < iterations; ++step) {
    const double* before = squares + step % 2;
    multiply(a, p, ap, gpu);
    dot(p_ap, p, ap, n, gpu);
    const Ratio alpha{before, p_ap};
    add_scaled(u, u, alpha, p, n, gpu);
    // TODO: u has moved. Bring r up to date, and choose the next p. About 5 lines.
  }
}

void lab::spmv(int rows, int cols, int nonzeros, const int* row_starts, const int* columns,
               const double* values, const double* x, double* y, int iterations, double* u,
               Gpu& gpu) {
  const Csr a{rows, cols, nonzeros, row_starts, columns, values};
  multiply(a, x, y, gpu);
  if (iterations > 0) solve(a, y, iterations, u, gpu);
}
