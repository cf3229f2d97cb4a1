// A thread sweeps a whole row and reports its largest change; the grid is copied back before each
// sweep.
#include "jacobi.hpp"

__global__ void sweep_rows(const double* old, double* next, double* change, int rows, int cols) {
  int row = blockIdx.x * blockDim.x + threadIdx.x + 1;
  if (row >= rows - 1) return;
  double largest = 0;
  for (int col = 1; col < cols - 1; col++) {
    int i = row * cols + col;
    double v = 0.25 * ((old[i - cols] + old[i + cols]) + (old[i - 1] + old[i + 1]));
    largest = fmax(largest, fabs(v - old[i]));
    next[i] = v;
  }
  atomicMax((unsigned long long*)change, (unsigned long long)__double_as_longlong(largest));
}

void lab::jacobi(const double* in, double* out, double* changes, int rows, int cols, int sweeps,
                 Gpu& gpu) {
  size_t cells = (size_t)rows * cols;
  double* old = gpu.scratch<double>(cells);
  cudaMemsetAsync(changes, 0, sweeps * sizeof(double), gpu.stream);
  cudaMemcpyAsync(out, in, cells * sizeof(double), cudaMemcpyDeviceToDevice, gpu.stream);
  for (int s = 0; s < sweeps; s++) {
    cudaMemcpyAsync(old, out, cells * sizeof(double), cudaMemcpyDeviceToDevice, gpu.stream);
    sweep_rows<<<(rows + 63) / 64, 64, 0, gpu.stream>>>(old, out, changes + s, rows, cols);
  }
}
