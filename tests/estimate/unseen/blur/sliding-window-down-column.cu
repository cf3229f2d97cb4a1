// A thread walks down a whole column, keeping its 5 x 5 window in registers.
#include "blur.hpp"

struct Weights {
  float w[5][5];
};

__device__ int clampi(int v, int size) { return v < 0 ? 0 : (v >= size ? size - 1 : v); }

__global__ void blur_columns(const float* in, float* out, int rows, int cols, Weights k) {
  int col = blockIdx.x * blockDim.x + threadIdx.x;
  if (col >= cols) return;
  float win[5][5];
  for (int y = 1; y < 5; y++)
    for (int x = 0; x < 5; x++)
      win[y][x] = in[clampi(y - 3, rows) * cols + clampi(col + x - 2, cols)];
  for (int row = 0; row < rows; row++) {
    for (int y = 0; y < 4; y++)
      for (int x = 0; x < 5; x++) win[y][x] = win[y + 1][x];
    for (int x = 0; x < 5; x++)
      win[4][x] = in[clampi(row + 2, rows) * cols + clampi(col + x - 2, cols)];
    float sum = 0;
    for (int y = 0; y < 5; y++)
      for (int x = 0; x < 5; x++) sum += k.w[y][x] * win[y][x];
    out[row * cols + col] = sum;
  }
}

void lab::blur(const float* in, float* out, int rows, int cols, const float* weights, Gpu& gpu) {
  Weights k;
  for (int i = 0; i < 25; i++) k.w[i / 5][i % 5] = weights[i];
  blur_columns<<<(cols + 127) / 128, 128, 0, gpu.stream>>>(in, out, rows, cols, k);
}
