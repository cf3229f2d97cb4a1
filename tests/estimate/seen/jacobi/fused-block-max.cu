// Swaps two grids, and finds each block's largest change with a shared tree.
#include "jacobi.hpp"

__global__ void sweep(const double* from, double* to, double* change, int rows, int cols) {
  __shared__ double diffs[256];
  int col = blockIdx.x * 32 + threadIdx.x;
  int row = blockIdx.y * 8 + threadIdx.y;
  int t = threadIdx.y * 32 + threadIdx.x;
  diffs[t] = 0;
  if (row < rows && col < cols) {
    int i = row * cols + col;
    double value = from[i];
    if (row > 0 && col > 0 && row < rows - 1 && col < cols - 1) {
      value = 0.25 * ((from[i - cols] + from[i + cols]) + (from[i - 1] + from[i + 1]));
    }
    diffs[t] = fabs(value - from[i]);
    to[i] = value;
  }
  __syncthreads();
  for (int s = 128; s > 0; s /= 2) {
    if (t < s) diffs[t] = fmax(diffs[t], diffs[t + s]);
    __syncthreads();
  }
  if (t == 0) atomicMax((unsigned long long*)change, __double_as_longlong(diffs[0]));
}

void lab::jacobi(const double* in, double* out, double* changes, int rows, int cols, int sweeps,
                 Gpu& gpu) {
  double* spare = gpu.scratch<double>(rows * cols);
  dim3 grid((cols + 31) / 32, (rows + 7) / 8);
  cudaMemsetAsync(changes, 0, sweeps * sizeof(double), gpu.stream);
  const double* from = in;
  for (int s = 0; s < sweeps; s++) {
    double* to = (sweeps - s) % 2 ? out : spare;
    sweep<<<grid, dim3(32, 8), 0, gpu.stream>>>(from, to, changes + s, rows, cols);
    from = to;
  }
}
