#include "kernels.hpp"

constexpr int tile = 16;

__global__ void saxpy_kernel(float a, const float* x, float* y, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] = a * x[i] + y[i];
}

void saxpy(const float* x, float* y, int n) { saxpy_kernel<<<(n + 255) / 256, 256>>>(2, x, y, n); }

__global__ void sgemm_kernel(const float* a, const float* b, float* c, int side) {
  __shared__ float a_tile[tile][tile];
  __shared__ float b_tile[tile][tile];
  const int row = blockIdx.y * tile + threadIdx.y;
  const int column = blockIdx.x * tile + threadIdx.x;
  float sum = 0;
  for (int start = 0; start < side; start += tile) {
    a_tile[threadIdx.y][threadIdx.x] = a[row * side + start + threadIdx.x];
    b_tile[threadIdx.y][threadIdx.x] = b[(start + threadIdx.y) * side + column];
    __syncthreads();
    for (int k = 0; k < tile; ++k) sum += a_tile[threadIdx.y][k] * b_tile[k][threadIdx.x];
    __syncthreads();
  }
  c[row * side + column] = sum;
}

void sgemm(const float* a, const float* b, float* c, int rows) {
  sgemm_kernel<<<dim3(sgemm_side / tile, rows / tile), dim3(tile, tile)>>>(a, b, c, sgemm_side);
}
