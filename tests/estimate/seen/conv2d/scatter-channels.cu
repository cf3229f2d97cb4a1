// A thread for each input pixel adds its channel's share to every filter by atomics.
#include "conv2d.hpp"

__global__ void conv_kernel(const float* in, const float* weights, float* out, ConvShape s) {
  int index = blockIdx.x * blockDim.x + threadIdx.x;
  int plane = s.rows * s.cols;
  if (index >= s.images * s.channels * plane) return;
  int col = index % s.cols;
  int row = index / s.cols % s.rows;
  int ch = index / plane % s.channels;
  int image = index / plane / s.channels;
  float patch[9];
  for (int tap = 0; tap < 9; tap++) {
    int r = row + tap / 3 - 1, c = col + tap % 3 - 1;
    bool inside = r >= 0 && r < s.rows && c >= 0 && c < s.cols;
    patch[tap] = inside ? in[(image * s.channels + ch) * plane + r * s.cols + c] : 0;
  }
  for (int f = 0; f < s.filters; f++) {
    float sum = 0;
    for (int tap = 0; tap < 9; tap++) sum += weights[(f * s.channels + ch) * 9 + tap] * patch[tap];
    atomicAdd(&out[(image * s.filters + f) * plane + row * s.cols + col], sum);
  }
}

void lab::conv2d(const float* in, const float* weights, float* out, ConvShape shape, Gpu& gpu) {
  int pixels = shape.images * shape.rows * shape.cols;
  cudaMemsetAsync(out, 0, sizeof(float) * pixels * shape.filters, gpu.stream);
  conv_kernel<<<(pixels * shape.channels + 255) / 256, 256, 0, gpu.stream>>>(in, weights, out,
                                                                             shape);
}
