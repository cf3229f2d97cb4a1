// A thread sweeps a whole column, and the host finds the largest of their changes.
#include <algorithm>
#include <vector>

#include "jacobi.hpp"

__global__ void sweep(const double* from, double* to, double* diffs, int rows, int cols) {
  int col = blockIdx.x * blockDim.x + threadIdx.x;
  if (col >= cols) return;
  double most = 0;
  for (int row = 0; row < rows; row++) {
    int i = row * cols + col;
    if (row == 0 || col == 0 || row == rows - 1 || col == cols - 1) {
      to[i] = from[i];
    } else {
      to[i] = ((from[i - cols] + from[i + cols]) + (from[i - 1] + from[i + 1])) / 4;
      most = fmax(most, fabs(to[i] - from[i]));
    }
  }
  diffs[col] = most;
}

void lab::jacobi(const double* in, double* out, double* changes, int rows, int cols, int sweeps,
                 Gpu& gpu) {
  size_t bytes = sizeof(double) * rows * cols;
  double* a = gpu.scratch<double>(rows * cols);
  double* b = gpu.scratch<double>(rows * cols);
  double* diffs = gpu.scratch<double>(cols);
  std::vector<double> host(cols);
  cudaMemcpy(a, in, bytes, cudaMemcpyDeviceToDevice);
  for (int s = 0; s < sweeps; s++) {
    sweep<<<(cols + 127) / 128, 128>>>(a, b, diffs, rows, cols);
    cudaMemcpy(host.data(), diffs, cols * sizeof(double), cudaMemcpyDeviceToHost);
    double most = *std::max_element(host.begin(), host.end());
    cudaMemcpy(changes + s, &most, sizeof(double), cudaMemcpyHostToDevice);
    std::swap(a, b);
  }
  cudaMemcpy(out, a, bytes, cudaMemcpyDeviceToDevice);
}
