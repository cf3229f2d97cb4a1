// A thread for each group of 128 weights, which adds its part to y with an atomic.
#include "quantized-gemv.hpp"

__global__ void groups_kernel(const uint32_t* packed, const __half* scales, const __half* x,
                              float* y, int rows, int groups) {
  int g = blockIdx.x * blockDim.x + threadIdx.x;
  if (g >= rows * groups) return;
  int first = g % groups * 128;
  float sum = 0;
  for (int i = 0; i < 16; i++) {
    uint32_t word = packed[g * 16 + i];
    for (int j = 0; j < 8; j++) {
      int q = word & 15;
      word >>= 4;
      sum += (q - 8) * __half2float(x[first + i * 8 + j]);
    }
  }
  atomicAdd(&y[g / groups], sum * __half2float(scales[g]));
}

void lab::quantized_gemv(const uint32_t* packed, const __half* scales, const __half* x, float* y,
                         int rows, int cols, uint64_t, Gpu& gpu) {
  int groups = cols / 128;
  cudaMemsetAsync(y, 0, rows * sizeof(float), gpu.stream);
  groups_kernel<<<(rows * groups + 255) / 256, 256, 0, gpu.stream>>>(packed, scales, x, y, rows,
                                                                     groups);
}
