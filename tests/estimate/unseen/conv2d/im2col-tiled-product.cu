// Writes the unfolded matrix to memory, then multiplies with 16 x 16 shared tiles.
#include "conv2d.hpp"

__global__ void im2col(const float* in, float* col, ConvShape s, int n, int k) {
  size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= (size_t)n * k) return;
  int term = i / n, pixel = i % n;
  int image = pixel / (s.rows * s.cols);
  int y = pixel / s.cols % s.rows + term % 9 / 3 - 1;
  int x = pixel % s.cols + term % 3 - 1;
  bool inside = y >= 0 && y < s.rows && x >= 0 && x < s.cols;
  col[i] = inside ? in[((image * s.channels + term / 9) * s.rows + y) * s.cols + x] : 0;
}

__global__ void product(const float* a, const float* b, float* out, int m, int n, int k,
                        int plane) {
  __shared__ float sa[16][16], sb[16][16];
  int tx = threadIdx.x, ty = threadIdx.y;
  int row = blockIdx.y * 16 + ty, col = blockIdx.x * 16 + tx;
  float sum = 0;
  for (int p = 0; p < k; p += 16) {
    sa[ty][tx] = row < m && p + tx < k ? a[row * k + p + tx] : 0;
    sb[ty][tx] = col < n && p + ty < k ? b[(size_t)(p + ty) * n + col] : 0;
    __syncthreads();
    for (int q = 0; q < 16; q++) sum += sa[ty][q] * sb[q][tx];
    __syncthreads();
  }
  if (row < m && col < n) out[(col / plane * m + row) * plane + col % plane] = sum;
}

void lab::conv2d(const float* in, const float* weights, float* out, ConvShape s, Gpu& gpu) {
  int n = s.images * s.rows * s.cols, k = 9 * s.channels;
  float* col = gpu.scratch<float>((size_t)n * k);
  im2col<<<((size_t)n * k + 255) / 256, 256, 0, gpu.stream>>>(in, col, s, n, k);
  product<<<dim3((n + 15) / 16, (s.filters + 15) / 16), dim3(16, 16), 0, gpu.stream>>>(
      weights, col, out, s.filters, n, k, s.rows * s.cols);
}
