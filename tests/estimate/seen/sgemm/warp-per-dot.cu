// A warp works out each dot product, with its lanes spread along k.
#include "sgemm.hpp"

__global__ void sgemm_kernel(const float* a, const float* b, float* c, int m, int n, int k) {
  int index = blockIdx.x * blockDim.y + threadIdx.y;
  if (index >= m * n) return;
  int row = index / n;
  int col = index % n;
  float sum = 0;
  for (int p = threadIdx.x; p < k; p += 32) sum += a[row * k + p] * b[p * n + col];
  for (int d = 16; d > 0; d /= 2) sum += __shfl_down_sync(0xffffffff, sum, d);
  if (threadIdx.x == 0) c[index] = sum;
}

void lab::sgemm(const float* a, const float* b, float* c, int m, int n, int k, Gpu& gpu) {
  sgemm_kernel<<<(m * n + 7) / 8, dim3(32, 8), 0, gpu.stream>>>(a, b, c, m, n, k);
}
