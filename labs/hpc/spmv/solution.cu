#include <warpcamp/error.hpp>

#include "spmv.hpp"
#include "vectors.cuh"

using lab::add_scaled;
using lab::Csr;
using lab::dot;
using lab::Ratio;

constexpr int warp_size = 32;
constexpr unsigned all_lanes = 0xffffffff;
constexpr int block_size = 256;

// Each row gets `lanes` neighbouring threads. That is a power of two, so they are in one warp.
__global__ void multiply_kernel(Csr a, const double* x, double* y, int lanes) {
  const int row = blockIdx.x * (block_size / lanes) + threadIdx.x / lanes;
  const int lane = threadIdx.x % lanes;
  double sum = 0;
  if (row < a.rows) {
    const int end = a.row_starts[row + 1];
    for (int k = a.row_starts[row] + lane; k < end; k += lanes)
      sum += a.values[k] * x[a.columns[k]];
  }
  for (int distance = lanes / 2; distance > 0; distance /= 2) {
    sum += __shfl_down_sync(all_lanes, sum, distance);
  }
  if (row < a.rows && lane == 0) y[row] = sum;
}

void multiply(const Csr& a, const double* x, double* y, Gpu& gpu) {
  // As many lanes as an average row keeps busy.
  int lanes = 1;
  while (lanes < warp_size && 2 * lanes <= a.nonzeros / a.rows) lanes *= 2;
  const int rows_per_block = block_size / lanes;
  const int blocks = (a.rows + rows_per_block - 1) / rows_per_block;
  multiply_kernel<<<blocks, block_size, 0, gpu.stream>>>(a, x, y, lanes);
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
  dot(squares, r, r, n, gpu);

  for (int step = 0; step < iterations; ++step) {
    const double* before = squares + step % 2;
    double* after = squares + (step + 1) % 2;
    multiply(a, p, ap, gpu);
    dot(p_ap, p, ap, n, gpu);
    const Ratio alpha{before, p_ap};
    add_scaled(u, u, alpha, p, n, gpu);
    add_scaled(r, r, -alpha, ap, n, gpu);
    dot(after, r, r, n, gpu);
    const Ratio beta{after, before};
    add_scaled(p, r, beta, p, n, gpu);
  }
}

void lab::spmv(int rows, int cols, int nonzeros, const int* row_starts, const int* columns,
               const double* values, const double* x, double* y, int iterations, double* u,
               Gpu& gpu) {
  const Csr a{rows, cols, nonzeros, row_starts, columns, values};
  multiply(a, x, y, gpu);
  if (iterations > 0) solve(a, y, iterations, u, gpu);
}
