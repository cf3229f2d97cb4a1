// A block for each row, whose threads take one weight at a time, then a tree sum.
#include "quantized-gemv.hpp"

__global__ void row_kernel(const uint32_t* packed, const __half* scales, const __half* x, float* y,
                           int cols) {
  __shared__ float part[256];
  size_t row = blockIdx.x;
  int t = threadIdx.x;
  float sum = 0;
  for (int c = t; c < cols; c += 256) {
    int q = (packed[row * (cols / 8) + c / 8] >> (4 * (c % 8))) & 15;
    float w = (q - 8) * __half2float(scales[row * (cols / 128) + c / 128]);
    sum += w * __half2float(x[c]);
  }
  part[t] = sum;
  __syncthreads();
  for (int s = 128; s > 0; s /= 2) {
    if (t < s) part[t] += part[t + s];
    __syncthreads();
  }
  if (t == 0) y[row] = part[0];
}

void lab::quantized_gemv(const uint32_t* packed, const __half* scales, const __half* x, float* y,
                         int rows, int cols, uint64_t, Gpu& gpu) {
  row_kernel<<<rows, 256, 0, gpu.stream>>>(packed, scales, x, y, cols);
}
