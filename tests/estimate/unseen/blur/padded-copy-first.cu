// Copies the picture into a larger one with its border, so that the blur needs no clamps.
#include "blur.hpp"

__global__ void pad(const float* in, float* padded, int rows, int cols) {
  int c = blockIdx.x * 16 + threadIdx.x;
  int r = blockIdx.y * 16 + threadIdx.y;
  if (r >= rows + 4 || c >= cols + 4) return;
  int from_r = min(max(r - 2, 0), rows - 1);
  int from_c = min(max(c - 2, 0), cols - 1);
  padded[(size_t)r * (cols + 4) + c] = in[from_r * cols + from_c];
}

__global__ void convolve(const float* padded, float* out, int rows, int cols, const float* w) {
  int c = blockIdx.x * 16 + threadIdx.x;
  int r = blockIdx.y * 16 + threadIdx.y;
  if (r >= rows || c >= cols) return;
  float sum = 0;
  for (int y = 0; y < 5; y++)
    for (int x = 0; x < 5; x++) sum += w[y * 5 + x] * padded[(size_t)(r + y) * (cols + 4) + c + x];
  out[r * cols + c] = sum;
}

void lab::blur(const float* in, float* out, int rows, int cols, const float* weights, Gpu& gpu) {
  float* w = gpu.scratch<float>(25);
  float* padded = gpu.scratch<float>((size_t)(rows + 4) * (cols + 4));
  cudaMemcpyAsync(w, weights, 25 * sizeof(float), cudaMemcpyHostToDevice, gpu.stream);
  dim3 block(16, 16);
  dim3 grid((cols + 4 + 15) / 16, (rows + 4 + 15) / 16);
  pad<<<grid, block, 0, gpu.stream>>>(in, padded, rows, cols);
  convolve<<<grid, block, 0, gpu.stream>>>(padded, out, rows, cols, w);
}
