// A block of 16 x 16 loads a shared tile, and its inner 12 x 12 threads compute.
#include "blur.hpp"

#define BLOCK 16
#define TILE (BLOCK - 4)

__constant__ float window[5][5];

__global__ void blur_kernel(const float* in, float* out, int rows, int cols) {
  __shared__ float tile[BLOCK][BLOCK];
  int tx = threadIdx.x, ty = threadIdx.y;
  int col = blockIdx.x * TILE + tx - 2;
  int row = blockIdx.y * TILE + ty - 2;
  tile[ty][tx] = in[min(max(row, 0), rows - 1) * cols + min(max(col, 0), cols - 1)];
  __syncthreads();
  if (tx < 2 || ty < 2 || tx >= BLOCK - 2 || ty >= BLOCK - 2) return;
  if (row >= rows || col >= cols) return;
  float sum = 0;
  for (int y = 0; y < 5; y++) {
    for (int x = 0; x < 5; x++) sum += window[y][x] * tile[ty + y - 2][tx + x - 2];
  }
  out[row * cols + col] = sum;
}

void lab::blur(const float* in, float* out, int rows, int cols, const float* weights, Gpu& gpu) {
  cudaMemcpyToSymbol(window, weights, sizeof(window));
  dim3 grid((cols + TILE - 1) / TILE, (rows + TILE - 1) / TILE);
  blur_kernel<<<grid, dim3(BLOCK, BLOCK), 0, gpu.stream>>>(in, out, rows, cols);
}
