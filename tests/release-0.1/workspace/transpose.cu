#include "transpose.hpp"

constexpr int tile_size = 32;
constexpr int block_rows = 8;  // a block is 32 x 8 threads, so each thread moves 4 elements

__host__ __device__ int tiles_along(int length) { return (length - 1) / tile_size + 1; }

// Rows and columns each fit an int, but their product may not.
__device__ size_t offset(size_t row, size_t col, size_t width) { return row * width + col; }

__global__ void transpose_kernel(const float* in, float* out, int rows, int cols) {
  const int first_row = blockIdx.x / tiles_along(cols) * tile_size;
  const int first_col = blockIdx.x % tiles_along(cols) * tile_size;

  // TODO: this copies the block's tile. Transpose it instead, by way of shared memory, so that a
  // warp reads along a row of `in` and writes along a row of `out`. About 10 lines.
  for (int y = threadIdx.y; y < tile_size; y += block_rows) {
    const int row = first_row + y;
    const int col = first_col + threadIdx.x;
    if (row < rows && col < cols) out[offset(row, col, cols)] = in[offset(row, col, cols)];
  }
}

void lab::transpose(const float* in, float* out, int rows, int cols, Gpu& gpu) {
  // The tiles are numbered along x alone, because a grid's y stops at 65,535.
  const int tiles = tiles_along(rows) * tiles_along(cols);
  transpose_kernel<<<tiles, dim3(tile_size, block_rows), 0, gpu.stream>>>(in, out, rows, cols);
}
