// A block for each output plane, whose threads stride over it and sum directly.
#include "conv2d.hpp"

__global__ void conv_kernel(const float* in, const float* weights, float* out, ConvShape s) {
  int image = blockIdx.x / s.filters;
  int filter = blockIdx.x % s.filters;
  int plane = s.rows * s.cols;
  for (int pixel = threadIdx.x; pixel < plane; pixel += blockDim.x) {
    int row = pixel / s.cols, col = pixel % s.cols;
    float sum = 0;
    for (int ch = 0; ch < s.channels; ch++) {
      const float* picture = in + (image * s.channels + ch) * plane;
      const float* w = weights + (filter * s.channels + ch) * 9;
      for (int i = 0; i < 3; i++) {
        for (int j = 0; j < 3; j++) {
          int r = row + i - 1, c = col + j - 1;
          if (r >= 0 && r < s.rows && c >= 0 && c < s.cols) {
            sum += w[i * 3 + j] * picture[r * s.cols + c];
          }
        }
      }
    }
    out[blockIdx.x * plane + pixel] = sum;
  }
}

void lab::conv2d(const float* in, const float* weights, float* out, ConvShape shape, Gpu& gpu) {
  conv_kernel<<<shape.images * shape.filters, 256, 0, gpu.stream>>>(in, weights, out, shape);
}
