// Each thread keeps 8 x 8 sums in registers, and reads a and b straight from global memory.
#include "sgemm.hpp"

constexpr int patch = 8;
constexpr int tile = 16 * patch;

__global__ void sgemm_kernel(const float* __restrict__ a, const float* __restrict__ b, float* c,
                             int m, int n, int k) {
  int across = (n + tile - 1) / tile;
  int row0 = blockIdx.x / across * tile + threadIdx.y * patch;
  int col0 = blockIdx.x % across * tile + threadIdx.x * patch;
  if (row0 >= m || col0 >= n) return;
  float acc[patch][patch] = {};
  for (int p = 0; p < k; p++) {
    float av[patch], bv[patch];
    for (int i = 0; i < patch; i++) av[i] = row0 + i < m ? a[(row0 + i) * k + p] : 0;
    for (int j = 0; j < patch; j++) bv[j] = col0 + j < n ? b[p * n + col0 + j] : 0;
    for (int i = 0; i < patch; i++)
      for (int j = 0; j < patch; j++) acc[i][j] += av[i] * bv[j];
  }
  for (int i = 0; i < patch; i++)
    for (int j = 0; j < patch; j++)
      if (row0 + i < m && col0 + j < n) c[(row0 + i) * n + col0 + j] = acc[i][j];
}

void lab::sgemm(const float* a, const float* b, float* c, int m, int n, int k, Gpu& gpu) {
  int tiles = ((m + tile - 1) / tile) * ((n + tile - 1) / tile);
  sgemm_kernel<<<tiles, dim3(16, 16), 0, gpu.stream>>>(a, b, c, m, n, k);
}
