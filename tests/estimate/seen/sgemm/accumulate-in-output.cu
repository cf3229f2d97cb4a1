// A thread for each element of c, which it adds to in global memory at every term.
#include "sgemm.hpp"

__global__ void sgemm_kernel(const float* a, const float* b, float* c, int m, int n, int k) {
  int index = blockIdx.x * blockDim.x + threadIdx.x;
  if (index >= m * n) return;
  int row = index / n;
  int col = index % n;
  c[index] = 0;
  for (int p = 0; p < k; p++) {
    c[index] += a[row * k + p] * b[p * n + col];
  }
}

void lab::sgemm(const float* a, const float* b, float* c, int m, int n, int k, Gpu& gpu) {
  sgemm_kernel<<<(m * n + 255) / 256, 256, 0, gpu.stream>>>(a, b, c, m, n, k);
}
