// A warp for each row, 16 rows a block, with chunks of x widened to float in shared memory.
#include "quantized-gemv.hpp"

constexpr int chunk = 2048;

__global__ void gemv(const uint32_t* packed, const __half* scales, const __half* x, float* y,
                     int rows, int cols) {
  __shared__ float xs[chunk];
  int lane = threadIdx.x % 32;
  int row = blockIdx.x * 16 + threadIdx.x / 32;
  float sum = 0;
  for (int base = 0; base < cols; base += chunk) {
    int len = min(chunk, cols - base);
    for (int i = threadIdx.x; i < len; i += blockDim.x) xs[i] = __half2float(x[base + i]);
    __syncthreads();
    if (row < rows) {
      for (int c = lane * 8; c < len; c += 256) {
        uint32_t word = packed[row * (cols / 8) + (base + c) / 8];
        float dot = 0;
        for (int j = 0; j < 8; j++) dot += ((int)(word >> 4 * j & 15) - 8) * xs[c + j];
        sum += dot * __half2float(scales[row * (cols / 128) + (base + c) / 128]);
      }
    }
    __syncthreads();
  }
  for (int o = 16; o > 0; o /= 2) sum += __shfl_down_sync(0xffffffff, sum, o);
  if (lane == 0 && row < rows) y[row] = sum;
}

void lab::quantized_gemv(const uint32_t* packed, const __half* scales, const __half* x, float* y,
                         int rows, int cols, uint64_t, Gpu& gpu) {
  gemv<<<(rows + 15) / 16, 512, 0, gpu.stream>>>(packed, scales, x, y, rows, cols);
}
