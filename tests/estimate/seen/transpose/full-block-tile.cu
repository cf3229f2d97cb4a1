// A shared tile of 32 x 32 without padding, and a thread for each of its elements.
#include "transpose.hpp"

#define TILE 32

__global__ void transpose_kernel(const float* in, float* out, int rows, int cols) {
  __shared__ float tile[TILE][TILE];
  int c = blockIdx.x * TILE + threadIdx.x;
  int r = blockIdx.y * TILE + threadIdx.y;
  if (r < rows && c < cols) tile[threadIdx.y][threadIdx.x] = in[(size_t)r * cols + c];
  __syncthreads();
  r = blockIdx.y * TILE + threadIdx.x;
  c = blockIdx.x * TILE + threadIdx.y;
  if (r < rows && c < cols) out[(size_t)c * rows + r] = tile[threadIdx.x][threadIdx.y];
}

void lab::transpose(const float* in, float* out, int rows, int cols, Gpu& gpu) {
  dim3 grid((cols + TILE - 1) / TILE, (rows + TILE - 1) / TILE);
  transpose_kernel<<<grid, dim3(TILE, TILE), 0, gpu.stream>>>(in, out, rows, cols);
}
