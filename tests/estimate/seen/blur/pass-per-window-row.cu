// Five launches, each adding one row of the window to the output.
#include "blur.hpp"

__global__ void add_row(const float* in, float* out, int rows, int cols, const float* w, int y) {
  size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= (size_t)rows * cols) return;
  int row = i / cols;
  int col = i % cols;
  int r = min(max(row + y - 2, 0), rows - 1);
  for (int x = 0; x < 5; x++) {
    int c = min(max(col + x - 2, 0), cols - 1);
    out[i] += w[y * 5 + x] * in[r * cols + c];
  }
}

void lab::blur(const float* in, float* out, int rows, int cols, const float* weights, Gpu& gpu) {
  size_t pixels = (size_t)rows * cols;
  float* w = gpu.scratch<float>(25);
  cudaMemcpyAsync(w, weights, 25 * sizeof(float), cudaMemcpyHostToDevice, gpu.stream);
  cudaMemsetAsync(out, 0, pixels * sizeof(float), gpu.stream);
  for (int y = 0; y < 5; y++) {
    add_row<<<(pixels + 255) / 256, 256, 0, gpu.stream>>>(in, out, rows, cols, w, y);
  }
}
