// expect on sim: uninitialized "return"
// expect on gpu: wrong-value
// Threads past the edge return before they have loaded their part of the tiles.
#include "sgemm.hpp"
__global__ void product(const float* a, const float* b, float* c, int m, int n, int k, int across) {
  __shared__ float s[8][8], t[8][8];
  int x = threadIdx.x, y = threadIdx.y, row = blockIdx.x / across * 8 + y,
      col = blockIdx.x % across * 8 + x;
  if (row >= m || col >= n) return;
  float sum = 0;
  for (int first = 0; first < k; first += 8) {
    s[y][x] = row < m && first + x < k ? a[row * k + first + x] : 0;
    t[y][x] = col < n && first + y < k ? b[(first + y) * n + col] : 0;
    __syncthreads();
    for (int i = 0; i < 8; ++i) sum += s[y][i] * t[i][x];
    __syncthreads();
  }
  if (row < m && col < n) c[row * n + col] = sum;
}

void lab::sgemm(const float* a, const float* b, float* c, int m, int n, int k, Gpu& gpu) {
  int across = (n + 8 - 1) / 8;
  product<<<across*((m + 8 - 1) / 8), dim3(8, 8), 0, gpu.stream>>>(a, b, c, m, n, k, across);
}
