// Three kernels: the rows' maxima, exponentials summed by atomics, and the division.
#include "softmax.hpp"

__global__ void row_max(const float* x, float* maxima, int rows, int cols) {
  int r = blockIdx.x * blockDim.x + threadIdx.x;
  if (r >= rows) return;
  float biggest = x[r * cols];
  for (int c = 1; c < cols; c++) biggest = fmaxf(biggest, x[r * cols + c]);
  maxima[r] = biggest;
}

__global__ void exponentiate(const float* x, float* y, const float* maxima, double* sums,
                             unsigned n, int cols) {
  unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  y[i] = expf(x[i] - maxima[i / cols]);
  atomicAdd(&sums[i / cols], (double)y[i]);
}

__global__ void divide(float* y, const double* sums, unsigned n, int cols) {
  unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] /= sums[i / cols];
}

void lab::softmax(const float* x, float* y, int rows, int cols, Gpu& gpu) {
  unsigned n = rows * cols;
  float* maxima = gpu.scratch<float>(rows);
  double* sums = gpu.scratch<double>(rows);
  cudaMemsetAsync(sums, 0, rows * sizeof(double), gpu.stream);
  row_max<<<(rows + 63) / 64, 64, 0, gpu.stream>>>(x, maxima, rows, cols);
  exponentiate<<<(n + 255) / 256, 256, 0, gpu.stream>>>(x, y, maxima, sums, n, cols);
  divide<<<(n + 255) / 256, 256, 0, gpu.stream>>>(y, sums, n, cols);
}
