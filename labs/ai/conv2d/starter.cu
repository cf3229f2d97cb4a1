#include "conv2d.hpp"

constexpr int taps = 9;
constexpr int block_size = 256;

// The direct way: a thread for each output.
// TODO 2: replace it with your tiled matrix product, whose second factor is gathered from `in` as
// each tile is loaded. About 50 lines, most of them from sgemm.
__global__ void conv2d_kernel(const float* in, const float* weights, float* out, ConvShape shape) {
  const int plane = shape.rows * shape.cols;
  const int index = blockIdx.x * block_size + threadIdx.x;
  if (index >= shape.images * shape.filters * plane) return;
  const int image = index / plane / shape.filters;
  const int filter = index / plane % shape.filters;

  float sum = 0;
  for (int channel = 0; channel < shape.channels; ++channel) {
    for (int tap = 0; tap < taps; ++tap) {
      const int row = index % plane / shape.cols + tap / 3 - 1;
      const int col = index % shape.cols + tap % 3 - 1;
      const int pixel = row * shape.cols + col;
      // TODO 1: this keeps the read inside the array, but is it the border of zeros? One line.
      if (pixel < 0 || pixel >= plane) continue;
      sum += weights[(filter * shape.channels + channel) * taps + tap] *
             in[(image * shape.channels + channel) * plane + pixel];
    }
  }
  out[index] = sum;
}

void lab::conv2d(const float* in, const float* weights, float* out, ConvShape shape, Gpu& gpu) {
  const int outputs = shape.images * shape.filters * shape.rows * shape.cols;
  const int blocks = (outputs + block_size - 1) / block_size;
  conv2d_kernel<<<blocks, block_size, 0, gpu.stream>>>(in, weights, out, shape);
}
