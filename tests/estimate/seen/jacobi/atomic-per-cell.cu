// A thread and an atomic maximum for each cell, and a copy of the grid before each sweep.
#include "jacobi.hpp"

__global__ void sweep(const double* old, double* out, double* change, int rows, int cols) {
  int col = blockIdx.x * blockDim.x + threadIdx.x;
  int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (row < 1 || col < 1 || row >= rows - 1 || col >= cols - 1) return;
  int i = row * cols + col;
  out[i] = 0.25 * ((old[i - cols] + old[i + cols]) + (old[i - 1] + old[i + 1]));
  atomicMax((unsigned long long*)change, __double_as_longlong(fabs(out[i] - old[i])));
}

void lab::jacobi(const double* in, double* out, double* changes, int rows, int cols, int sweeps,
                 Gpu& gpu) {
  size_t bytes = sizeof(double) * rows * cols;
  double* old = gpu.scratch<double>(rows * cols);
  dim3 grid((cols + 15) / 16, (rows + 15) / 16);
  cudaMemset(changes, 0, sweeps * sizeof(double));
  cudaMemcpy(out, in, bytes, cudaMemcpyDeviceToDevice);
  for (int s = 0; s < sweeps; s++) {
    cudaMemcpy(old, out, bytes, cudaMemcpyDeviceToDevice);
    sweep<<<grid, dim3(16, 16)>>>(old, out, changes + s, rows, cols);
  }
}
