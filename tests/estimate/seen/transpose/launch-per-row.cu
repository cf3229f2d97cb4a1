// The host loops over the rows, and a launch writes each one out as a column.
#include "transpose.hpp"

__global__ void row_to_column(const float* row, float* column, int rows, int cols) {
  int c = blockIdx.x * blockDim.x + threadIdx.x;
  if (c < cols) column[(size_t)c * rows] = row[c];
}

void lab::transpose(const float* in, float* out, int rows, int cols, Gpu& gpu) {
  int threads = 256;
  int blocks = (cols + threads - 1) / threads;
  for (int r = 0; r < rows; r++) {
    row_to_column<<<blocks, threads, 0, gpu.stream>>>(in + (size_t)r * cols, out + r, rows, cols);
  }
}
