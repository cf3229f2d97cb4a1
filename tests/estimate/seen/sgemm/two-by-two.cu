// Shared tiles, with 2 x 2 neighbouring sums for each thread.
#include "sgemm.hpp"

__global__ void sgemm_kernel(const float* a, const float* b, float* c, int m, int n, int k) {
  __shared__ float as[32][16];
  __shared__ float bs[16][32];
  int across = (n + 31) / 32;
  int tx = threadIdx.x, ty = threadIdx.y;
  int row = blockIdx.x / across * 32 + 2 * ty;
  int col = blockIdx.x % across * 32 + 2 * tx;
  float sum[2][2] = {};
  for (int t = 0; t < k; t += 16) {
    for (int i = 0; i < 2; i++) {
      as[2 * ty + i][tx] = row + i < m && t + tx < k ? a[(row + i) * k + t + tx] : 0;
      bs[ty][2 * tx + i] = t + ty < k && col + i < n ? b[(t + ty) * n + col + i] : 0;
    }
    __syncthreads();
    for (int p = 0; p < 16; p++) {
      for (int i = 0; i < 2; i++) {
        for (int j = 0; j < 2; j++) sum[i][j] += as[2 * ty + i][p] * bs[p][2 * tx + j];
      }
    }
    __syncthreads();
  }
  for (int i = 0; i < 2; i++) {
    for (int j = 0; j < 2; j++) {
      if (row + i < m && col + j < n) c[(row + i) * n + col + j] = sum[i][j];
    }
  }
}

void lab::sgemm(const float* a, const float* b, float* c, int m, int n, int k, Gpu& gpu) {
  int tiles = ((m + 31) / 32) * ((n + 31) / 32);
  sgemm_kernel<<<tiles, dim3(16, 16), 0, gpu.stream>>>(a, b, c, m, n, k);
}
