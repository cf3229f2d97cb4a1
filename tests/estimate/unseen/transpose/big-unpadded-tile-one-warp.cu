// A block of one warp moves a whole 64 x 64 tile through shared memory, with no padding.
#include "transpose.hpp"

#define TILE 64

__global__ void transpose_kernel(const float* in, float* out, int rows, int cols, int across) {
  __shared__ float tile[TILE][TILE];
  size_t r0 = (size_t)(blockIdx.x / across) * TILE;
  size_t c0 = (size_t)(blockIdx.x % across) * TILE;
  for (int r = 0; r < TILE && r0 + r < rows; r++) {
    for (int c = threadIdx.x; c < TILE && c0 + c < cols; c += 32) {
      tile[r][c] = in[(r0 + r) * cols + c0 + c];
    }
  }
  __syncthreads();
  for (int c = 0; c < TILE && c0 + c < cols; c++) {
    for (int r = threadIdx.x; r < TILE && r0 + r < rows; r += 32) {
      out[(c0 + c) * rows + r0 + r] = tile[r][c];
    }
  }
}

void lab::transpose(const float* in, float* out, int rows, int cols, Gpu& gpu) {
  int across = (cols - 1) / TILE + 1;
  int down = (rows - 1) / TILE + 1;
  transpose_kernel<<<across * down, 32, 0, gpu.stream>>>(in, out, rows, cols, across);
}
