// The lab's solver, for any way of forming the product.
#pragma once

#include <warpcamp/error.hpp>

#include "spmv.hpp"
#include "vectors.cuh"

// `multiply(in, out)` sets out = A in, for a matrix of n rows.
template <class Multiply>
void solve(const Multiply& multiply, int n, const double* y, int iterations, double* u, Gpu& gpu) {
  auto* r = gpu.scratch<double>(n);        // the residual, y - A u
  auto* p = gpu.scratch<double>(n);        // the direction of the next step
  auto* ap = gpu.scratch<double>(n);       // A p
  auto* p_ap = gpu.scratch<double>(1);     // p . A p
  auto* squares = gpu.scratch<double>(2);  // r . r before and after a step, by turns
  warpcamp::check(cudaMemsetAsync(u, 0, n * sizeof(double), gpu.stream));
  warpcamp::check(cudaMemcpyAsync(r, y, n * sizeof(double), cudaMemcpyDeviceToDevice, gpu.stream));
  warpcamp::check(cudaMemcpyAsync(p, y, n * sizeof(double), cudaMemcpyDeviceToDevice, gpu.stream));
  lab::dot(squares, r, r, n, gpu);

  for (int step = 0; step < iterations; ++step) {
    const double* before = squares + step % 2;
    double* after = squares + (step + 1) % 2;
    multiply(p, ap);
    lab::dot(p_ap, p, ap, n, gpu);
    const lab::Ratio alpha{before, p_ap};
    lab::add_scaled(u, u, alpha, p, n, gpu);
    lab::add_scaled(r, r, -alpha, ap, n, gpu);
    lab::dot(after, r, r, n, gpu);
    const lab::Ratio beta{after, before};
    lab::add_scaled(p, r, beta, p, n, gpu);
  }
}
