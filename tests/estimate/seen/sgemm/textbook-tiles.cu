// Shared tiles of 32 x 32, and one sum for each thread.
#include "sgemm.hpp"

#define TILE 32

__global__ void sgemm_kernel(const float* a, const float* b, float* c, int m, int n, int k) {
  __shared__ float as[TILE][TILE];
  __shared__ float bs[TILE][TILE];
  int across = (n + TILE - 1) / TILE;
  int tx = threadIdx.x, ty = threadIdx.y;
  int row = blockIdx.x / across * TILE + ty;
  int col = blockIdx.x % across * TILE + tx;
  float sum = 0;
  for (int t = 0; t < k; t += TILE) {
    as[ty][tx] = row < m && t + tx < k ? a[row * k + t + tx] : 0;
    bs[ty][tx] = t + ty < k && col < n ? b[(t + ty) * n + col] : 0;
    __syncthreads();
    for (int p = 0; p < TILE; p++) sum += as[ty][p] * bs[p][tx];
    __syncthreads();
  }
  if (row < m && col < n) c[row * n + col] = sum;
}

void lab::sgemm(const float* a, const float* b, float* c, int m, int n, int k, Gpu& gpu) {
  int tiles = ((m + TILE - 1) / TILE) * ((n + TILE - 1) / TILE);
  sgemm_kernel<<<tiles, dim3(TILE, TILE), 0, gpu.stream>>>(a, b, c, m, n, k);
}
