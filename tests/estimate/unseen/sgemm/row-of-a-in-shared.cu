// A block makes 256 elements of one row of c, with that row of a in shared memory and b read
// directly.
#include "sgemm.hpp"

#define WIDTH 256

__global__ void sgemm_kernel(const float* a, const float* b, float* c, int n, int k, int pieces) {
  __shared__ float a_row[WIDTH];
  int row = blockIdx.x / pieces;
  int col = blockIdx.x % pieces * WIDTH + threadIdx.x;
  float sum = 0;
  for (int k0 = 0; k0 < k; k0 += WIDTH) {
    int len = min(WIDTH, k - k0);
    if (threadIdx.x < len) a_row[threadIdx.x] = a[row * k + k0 + threadIdx.x];
    __syncthreads();
    if (col < n) {
      for (int p = 0; p < len; p++) sum += a_row[p] * b[(k0 + p) * n + col];
    }
    __syncthreads();
  }
  if (col < n) c[row * n + col] = sum;
}

void lab::sgemm(const float* a, const float* b, float* c, int m, int n, int k, Gpu& gpu) {
  int pieces = (n + WIDTH - 1) / WIDTH;
  sgemm_kernel<<<m * pieces, WIDTH, 0, gpu.stream>>>(a, b, c, n, k, pieces);
}
