// A thread for each pixel and eight filters, holding a channel's window in registers.
#include "conv2d.hpp"

__global__ void conv(const float* __restrict__ in, const float* __restrict__ w, float* out,
                     ConvShape s) {
  int plane = s.rows * s.cols;
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= s.images * plane) return;
  int image = i / plane, row = i % plane / s.cols, col = i % s.cols;
  int f0 = blockIdx.y * 8;
  float sum[8] = {};
  for (int c = 0; c < s.channels; c++) {
    float window[9];
    for (int t = 0; t < 9; t++) {
      int y = row + t / 3 - 1, x = col + t % 3 - 1;
      bool inside = y >= 0 && y < s.rows && x >= 0 && x < s.cols;
      window[t] = inside ? in[(image * s.channels + c) * plane + y * s.cols + x] : 0;
    }
    for (int f = 0; f < 8; f++) {
      if (f0 + f >= s.filters) continue;
      for (int t = 0; t < 9; t++) sum[f] += window[t] * w[((f0 + f) * s.channels + c) * 9 + t];
    }
  }
  for (int f = 0; f < 8; f++) {
    if (f0 + f < s.filters) out[(image * s.filters + f0 + f) * plane + i % plane] = sum[f];
  }
}

void lab::conv2d(const float* in, const float* weights, float* out, ConvShape s, Gpu& gpu) {
  dim3 grid((s.images * s.rows * s.cols + 127) / 128, (s.filters + 7) / 8);
  conv<<<grid, 128, 0, gpu.stream>>>(in, weights, out, s);
}
