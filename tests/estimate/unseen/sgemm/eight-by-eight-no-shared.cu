// Each thread keeps 8 x 8 sums in registers, and reads a and b straight from global memory.
#include "sgemm.hpp"

constexpr int P = 8;
constexpr int TILE = 16 * P;

__global__ void sgemm_kernel(const float* __restrict__ a, const float* __restrict__ b, float* c,
                             int m, int n, int k) {
  int across = (n + TILE - 1) / TILE;
  int row0 = blockIdx.x / across * TILE + threadIdx.y * P;
  int col0 = blockIdx.x % across * TILE + threadIdx.x * P;
  if (row0 >= m || col0 >= n) return;
  float acc[P][P] = {};
  for (int p = 0; p < k; p++) {
    float av[P], bv[P];
    for (int i = 0; i < P; i++) av[i] = row0 + i < m ? a[(row0 + i) * k + p] : 0;
    for (int j = 0; j < P; j++) bv[j] = col0 + j < n ? b[p * n + col0 + j] : 0;
    for (int i = 0; i < P; i++)
      for (int j = 0; j < P; j++) acc[i][j] += av[i] * bv[j];
  }
  for (int i = 0; i < P; i++)
    for (int j = 0; j < P; j++)
      if (row0 + i < m && col0 + j < n) c[(row0 + i) * n + col0 + j] = acc[i][j];
}

void lab::sgemm(const float* a, const float* b, float* c, int m, int n, int k, Gpu& gpu) {
  int tiles = ((m + TILE - 1) / TILE) * ((n + TILE - 1) / TILE);
  sgemm_kernel<<<tiles, dim3(16, 16), 0, gpu.stream>>>(a, b, c, m, n, k);
}
