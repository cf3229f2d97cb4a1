// Only the outer loop is parallel: each thread walks along one row of the input.
#include "transpose.hpp"

__global__ void transpose_kernel(const float* in, float* out, size_t rows, size_t cols) {
  size_t r = blockIdx.x * blockDim.x + threadIdx.x;
  if (r >= rows) return;
  for (size_t c = 0; c < cols; c++) {
    out[c * rows + r] = in[r * cols + c];
  }
}

void lab::transpose(const float* in, float* out, int rows, int cols, Gpu& gpu) {
  int blocks = (rows + 127) / 128;
  transpose_kernel<<<blocks, 128, 0, gpu.stream>>>(in, out, rows, cols);
}
