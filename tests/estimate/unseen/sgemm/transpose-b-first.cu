// Transposes b first, as on a CPU, so that each thread reads two contiguous rows.
#include "sgemm.hpp"

__global__ void transpose_b(const float* b, float* bt, int k, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < k * n) bt[(i % n) * k + i / n] = b[i];
}

__global__ void row_dots(const float* a, const float* bt, float* c, int m, int n, int k) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= m * n) return;
  const float* a_row = a + (i / n) * k;
  const float* b_row = bt + (i % n) * k;
  float sum = 0;
  for (int p = 0; p < k; p++) sum += a_row[p] * b_row[p];
  c[i] = sum;
}

void lab::sgemm(const float* a, const float* b, float* c, int m, int n, int k, Gpu& gpu) {
  float* bt = gpu.scratch<float>((size_t)k * n);
  transpose_b<<<(k * n + 255) / 256, 256, 0, gpu.stream>>>(b, bt, k, n);
  row_dots<<<(m * n + 255) / 256, 256, 0, gpu.stream>>>(a, bt, c, m, n, k);
}
